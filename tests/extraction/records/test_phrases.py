"""The shortcuts that word lists take give what the plain ways would."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.extraction.records.phrases import WORD, Phrases, any_of, fold, words

TEXT = st.text("ab.$( é", max_size=5)


@settings(max_examples=200)
@given(st.lists(TEXT.filter(bool), max_size=8), TEXT)
def test_any_of_matches_the_longest_of_its_texts(texts, text):
    match = re.match(any_of(texts), text)
    assert (match and match[0]) == max(filter(text.startswith, texts), key=len, default=None)


@settings(max_examples=200)
@given(st.text("aZ 9_-\t", max_size=12))
def test_ascii_text_has_the_words_that_any_other_would(text):
    assert words(text) == tuple(WORD.findall(fold(text)))


def test_a_phrase_hides_those_inside_it():
    phrases = Phrases([("price", "own"), ("list price", "former"), ("Préis", "own")])
    assert phrases.within(words("List prices, price and preis")) == [(0, 2, "former"), (2, 3, "own"), (4, 5, "own")]
