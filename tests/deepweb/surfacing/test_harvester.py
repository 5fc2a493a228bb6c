from collections import Counter

import pytest

import ontocrawl
from benchmarks.catalogue import FORMATS, SUBJECTS, Catalogue, Design, generate
from ontocrawl.api.deepweb import dry_run, surface
from ontocrawl.deepweb.entries import Entry, Parameter
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import record_fields
from ontocrawl.deepweb.surfacing.selector import QuerySelector
from ontocrawl.extraction.forms.fields import FieldOption
from ontocrawl.ontology.load import load_domain
from tests.commands import select
from tests.deepweb.shops import AUSTEN, FIELDS, form, shop, signed_shop
from tests.servers import Reply, serve

BOOK = "https://w3id.org/ontocrawl/books#"
TITLE, AUTHOR = (Parameter(name=name, concept=BOOK + name) for name in ("title", "author"))
PARAMETERS = {
    "one box": [Parameter(name="q", keywords=True)],
    "menus": [TITLE, AUTHOR, *(Parameter(name=name, type="select") for name in ("subject", "format"))],
    "price range": [
        Parameter(name=name, concept=f"{BOOK}price", bound=end) for name, end in [("min", "Lower"), ("max", "Upper")]
    ],
}
OPTIONS = {
    name: [FieldOption(each, each) for each in texts] for name, texts in [("subject", SUBJECTS), ("format", FORMATS)]
}


@pytest.mark.parametrize(
    "design", [Design("one box", 10), Design("menus", 20), Design("price range", 25, order="stock")]
)
def test_nine_in_ten_hidden_books_cost_at_most_three_times_the_paging(design):
    """The choice of queries alone. benchmarks/surface.py measures the whole command."""
    domain, catalogue, size = load_domain("books"), Catalogue(design, generate(2000, seed=3)), design.page_size
    entry = Entry(
        iri="e", site="s", site_name="s", method="GET", template="t", parameters=tuple(PARAMETERS[design.form])
    )
    selector = QuerySelector([LiveForm(entry=entry, options=OPTIONS)], record_fields(domain).values(), ["the"])
    requests = 0
    while len(selector.known) < 1800:
        choice = selector.choose()
        hits = catalogue.hits(dict(choice.probe.values))
        for start in range(0, len(hits) or 1, size):
            selector.report(choice, hits[start : start + size], more=start + size < len(hits))
            requests += 1
        selector.finish(choice.probe, len(hits))
        assert requests <= 3 * 2000 / size


def queries(site):
    return [path for path in site.paths if path.startswith("/search")]


def test_a_second_call_continues_where_the_budget_ended_and_stops_when_dry(tmp_path):
    store, catalogue = tmp_path / "store", Catalogue(Design("one box", 5, "substrings"), generate(30, seed=4))
    with serve({"/": catalogue.home(), "/search": lambda seen: catalogue.results(seen.query)}) as site:
        ontocrawl.run(site.url(), store=store, delay=0, workers=1)
        site.requests.clear()
        assert [each.url for each in dry_run(None, store, False, Limits())][:2] == [
            site.url(),
            site.url("/search?q="),
        ]
        assert site.requests == []

        (first,) = surface(store=store, budget=5, delay=0, workers=1)
        assert site.paths == ["/robots.txt", "/", *(f"/search?q={q}" for q in ("", "*", "e", "e&page=2"))]
        assert (first.requests, first.new, first.stopped) == (5, 10, "the budget is spent")

        ontocrawl.reload(store=store, workers=1)
        (second,) = surface(store=store, delay=0, workers=1)
    assert "/search?q=e&page=3" in queries(site)[4:7]
    assert max(Counter(queries(site)).values()) == 1
    assert second.stopped == "new records dried up"
    stored = select(store, "SELECT DISTINCT ?isbn { [] oc:answers [] ; oc:hasRecord/book:isbn ?isbn }")
    assert second.known == first.new + second.new == len(stored) == len(catalogue.shown) >= 24


def test_each_site_is_surfaced_or_reported_by_itself(tmp_path):
    with (
        serve(signed_shop([])) as signed,
        serve(signed_shop([], repeats_form=True)) as repeating,
        serve(shop(search=Reply(status=500))) as failing,
        serve(shop(form(attributes='method="post"'))) as posting,
        serve(shop(form(FIELDS.replace('name="isbn"', 'name="isbn" required')))) as demanding,
    ):
        sites = [signed, repeating, failing, posting, demanding]
        ontocrawl.run([site.url() for site in sites], store=tmp_path, delay=0, workers=1)
        harvests = {each.site: each for each in surface(store=tmp_path, budget=8, delay=0, retries=0, workers=1)}
    own = [harvests[site.url("").removeprefix("http://")] for site in sites]
    assert [each.reason for each in own] == ["", "", "http-error", "needs-allow-post", "required-field"]
    assert all(each.requests == 8 and each.known > len(AUSTEN) for each in own[:2])
    assert signed.paths.count("/") > 3, "a token works once, so each query needs the form again"
    assert repeating.paths.count("/") == 2, "unless the results show it"
    assert [len(queries(site)) for site in sites[2:]] == [5, 0, 0]


def test_a_site_that_cannot_be_asked_still_has_its_known_records(demo_copy):
    (refused,) = (each for each in surface(store=demo_copy, budget=1, workers=1) if each.reason)
    assert (refused.reason, refused.requests) == ("needs-allow-post", 0)
    assert refused.known > 0
