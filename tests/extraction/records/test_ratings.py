"""A rating is told from the number of votes and from the top of the scale. No weight is fitted on these pages."""

from decimal import Decimal

import pytest

from tests.extraction.records.extracting import record_of

KETTLE = """<title>Copper kettle</title><main><h1>Copper kettle</h1>{}<p class="price">£34.00</p><p>SKU: KT-204</p>
<button>Add to basket</button></main>"""


@pytest.mark.parametrize(
    ("shown", "rating"),
    [
        ('<p class="rating"><span class="rating-value">4.6</span> <span class="rating-count">212</span></p>', "4.6"),
        ('<p class="rating"><span class="rating-count">212</span> ratings <span class="average">4.6</span></p>', "4.6"),
        ('<p class="rating">4.5 from 38 votes</p>', "4.5"),
        ("<p>Rating: 4.2 out of 5</p>", "4.2"),
        ("<p>Rating: 4</p>", "4"),
        ("<p>Rating: 87</p>", "87"),
        ('<p class="rating">38 ratings</p>', None),
        ('<p><span class="rating-count">(38)</span></p>', None),
    ],
)
def test_the_rating_of_a_product(shown, rating):
    assert record_of(KETTLE.format(shown), ontology="products")["rating"] == (rating and Decimal(rating))
