"""Items, decided from records that are written straight into a graph."""

from itertools import permutations

import pyoxigraph as ox
import pytest

from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OC, PROV, RDF, RDFS, Facts, Namespace, iri, literal, mint, node
from ontocrawl.store.decide.items import ItemDecider
from ontocrawl.store.export.items import item_rows
from ontocrawl.store.graph import Graph

BOOK = Namespace("https://w3id.org/ontocrawl/books#")
SITE = iri("urn:ontocrawl:site:shop.example")
EMMA, OTHER = "9780141439587", "9780199535521"


@pytest.fixture(scope="module")
def domain():
    return load_domain("books")


def url(path):
    return iri(f"https://shop.example/{path}")


def own(path, title="Emma", **values):
    return path, {OC.main: literal(True)}, {"title": title, **values}


def teaser(path, link=None, title="Emma", **values):
    return path, {OC.detailPage: url(link) if link else None}, {"title": title, **values}


class Site:
    def __init__(self, domain, *triples):
        self.domain, self.graph = domain, Graph(ox.Store(), domain.prefixes, domain.queries)
        self.graph.write(
            "".join(f"{' '.join(each)} .\n" for each in [(SITE, RDFS.label, '"shop.example"'), *triples]).encode()
        )
        self._decider = ItemDecider(domain, self.graph, self._change)

    def add(self, *records):
        facts = Facts()
        for number, (path, about, values) in enumerate(records):
            record, source = iri(f"{mint('record', path, about, values)[1:-1]}-{number}"), mint("source")
            facts.describe(url(path), {RDF.type: OC.Page, OC.site: SITE, OC.hasRecord: record})
            facts.describe(url(path), {OC.digest: literal(path), PROV.generatedAtTime: literal("2026")})
            facts.describe(record, {OC.recordSource: source, RDFS.label: literal(values["title"]), **about})
            facts.describe(record, {BOOK[name]: literal(value) for name, value in values.items()})
            facts.add(source, OC.proposes, BOOK.Book)
        self.graph.write("".join(facts.evidence).encode())
        self._decider.decide([node(SITE)])
        return self

    def items(self, *keys):
        found = ([row[key] for key in keys] for row in item_rows(self.graph, self.domain))
        return sorted(tuple(str(each).removeprefix("https://shop.example/") for each in row) for row in found)

    def _change(self, added, removed):
        self.graph.retract(removed)
        self.graph.write(added)


@pytest.mark.parametrize("serial", ["Review 52", "Comment #52", "Message52"])
def test_a_page_that_is_called_by_its_number_does_not_name_the_item(domain, serial):
    site = Site(domain).add(own("r/52", serial, isbn=EMMA), own("books/emma", isbn=EMMA))
    assert site.items("title", "page") == [("Emma", "books/emma")]


def test_a_title_may_be_a_number(domain):
    site = Site(domain).add(own("1984", "1984", isbn=EMMA), own("reviews/7", "Our verdict", isbn=EMMA))
    assert site.items("title") == [("1984",)]


def test_an_item_has_its_own_page_s_values_first_in_any_order_of_the_crawl(domain):
    records = [
        teaser("new", "b/1", "Emma: A No…", price=9, priceCurrency="EUR", publisher="Penguin"),
        teaser("search", None, isbn=EMMA, pages=474),
        own("b/1", isbn=EMMA, price=7, priceCurrency="GBP"),
    ]
    graphs = set()
    for order in permutations(records):
        site = Site(domain)
        for record in order:
            site.add(record)
        graphs.add(frozenset(site.graph.store))
        found = site.items("page", "main", "title", "price", "priceCurrency", "publisher", "pages", "records")
        assert found == [("b/1", "True", "Emma", "7", "GBP", "Penguin", "474", "3")]
    assert len(graphs) == 1


def test_a_redirect_that_comes_later_or_goes_moves_a_teaser(domain):
    site = Site(domain).add(own("b/1"), teaser("new", "old", "Something else"))
    redirect = f"{url('old')} {OC.redirectsTo} {url('b/1')} .".encode()
    site.graph.write(redirect)
    assert site.add().items("page", "records") == [("b/1", "2")]
    site.graph.retract(redirect)
    assert site.add().items("page", "records") == [("b/1", "1"), ("old", "1")]


@pytest.mark.parametrize(
    "records",
    [
        [own("b/1"), teaser("new", "b/1", "Something else")],
        [own("b/1"), teaser("new", "b/1", isbn=EMMA)],
        [own("b/1"), teaser("search", "b/1?hit=3")],
        [own("b/1"), teaser("search", "old")],
        [own("b/1"), own("print")],
        [own("b/1", isbn=EMMA), own("b/1/reviews/add")],
        [own("b/1", isbn=EMMA), own("copy/of/b/1", isbn=EMMA)],
        [own("b/1"), teaser("list")],
        [teaser("new", "b/1", "Emma, a Novel in Three…"), teaser("all", "b/1", "Emma, a Novel in Three Volumes")],
    ],
)
def test_these_are_one_thing(domain, records):
    site = Site(domain, (url("old"), OC.redirectsTo, url("b/1")), (url("print"), OC.canonical, url("b/1")))
    assert site.add(*records).items("page", "records") == [("b/1", "2")]


@pytest.mark.parametrize(
    "records",
    [
        [own("b/1", isbn=EMMA), own("b/2", isbn=OTHER)],
        [own("b/1", isbn=EMMA), teaser("new", "b/1", isbn=OTHER)],
        [own("b/1"), own("b/2")],
        [own("b/1"), teaser("new", "b/2")],
        [own("view?lang=en&id=1"), own("view?lang=en&id=2")],
        [own("wrong/1"), own("wrong/2")],
        [teaser("list", price=5), teaser("list", price=9)],
        [teaser("list", "cart"), teaser("list", "cart", "Persuasion")],
    ],
)
def test_these_are_two_things(domain, records):
    site = Site(domain, *((url(f"wrong/{n}"), OC.canonical, url("")) for n in (1, 2)))
    assert site.add(*records).items("records") == [("1",), ("1",)]


@pytest.mark.parametrize(
    ("others", "stated", "currency"), [("GBP", "", "GBP"), ("GBP EUR", "", "None"), ("GBP", "chf", "CHF")]
)
def test_a_price_without_a_currency_has_that_of_its_site(domain, others, stated, currency):
    site = Site(domain, *[(iri("https://www.shop.example/"), OC.siteCurrency, literal(stated))] * bool(stated))
    site.add(own("b/0", price=5), *(own(f"b/{code}", code, price=9, priceCurrency=code) for code in others.split()))
    assert site.items("price", "priceCurrency")[0] == ("5", currency)
