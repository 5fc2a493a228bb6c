import itertools

import pytest
from pyoxigraph import DefaultGraph

from ontocrawl.extraction.forms import find_forms
from ontocrawl.extraction.forms.fields import FormReader
from tests.extraction.forms.reading import decide, forms, page_of, select, stages

BOX = "<input name=q><button>Search</button></form>"


@pytest.fixture(scope="module")
def identify():
    namer = FormReader(stages("books")[0]).namer

    def identify(html, path="/page"):
        page = page_of(html, "http://shop.test" + path if path.startswith("/") else path)
        return namer.identify(page, find_forms(page)[0])

    return identify


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("<form action=/find>", "/a"), ("<form action=../find>", "/b/c")),
        (("<form>", "/"), ("<form>", "/book/2")),
        (("<form action=/about>", "/about"), ("<form action=/book/2?x=1 >", "/book/2?x=1")),
        (("<form action=/search>", "/search"), ("<form action=/search>", "/about")),
        (("<form action=/>", "/"), ("<form action=/>", "/about")),
        (("<form action=/list>", "/list?q=emma"), ("<form action=/list>", "/about")),
        (("<form action='/find;jsessionid=A1'>", "/a"), ("<form action='/find;jsessionid=B2'>", "/b")),
        (("<form action='/(S(abc))/find'>", "/a"), ("<form action='/(S(def))/find'>", "/b")),
        (
            ("<form method=post action='/f?do=find&PHPSESSID=ab'>", "/a"),
            ("<form method=post action='/f?do=find'>", "/b"),
        ),
        (("<form action=/find/1166633515>", "/a"), ("<form action=/find/1166698712>", "/b")),
        (("<form><input name=row>", "/list"), ("<form><input name=row_1 value=x><input name=row>", "/list?a=x")),
        (("<form method=post action=/cart/add/17>", "/a"), ("<form method=post action=/cart/add/18>", "/b")),
        (("<form><input type=hidden name=t value=1a>", "/a"), ("<form><input type=hidden name=u value=2b>", "/a")),
    ],
)
def test_a_form_that_repeats_is_one_form(identify, one, other):
    assert identify(one[0] + BOX, one[1]) == identify(other[0] + BOX, other[1])


def test_action_method_controls_and_site_tell_forms_apart(identify):
    starts = ["<form action=/a>", "<form action=/b>", "<form action=/a method=post>", "<form action=/a><input name=x>"]
    terms = {identify(start + BOX).term for start in starts} | {
        identify("<form>" + BOX, f"http://{n}.test/").term for n in "ab"
    }
    assert len(terms) == 6


def test_the_action_is_given_only_if_it_is_the_same_on_every_page(identify):
    assert identify("<form action='/find;jsessionid=A1?old=1'>" + BOX).action == "http://shop.test/find"
    assert (
        identify("<form method=post action='/i.php?do=find&sid=1f04a9c2'>" + BOX).action
        == "http://shop.test/i.php?do=find"
    )
    assert identify("<form>" + BOX).action is None
    assert identify("<form action=javascript:go()>" + BOX).action is None


def test_tokens_stay_out_of_the_graph():
    hidden = "".join(
        f"<input type=hidden {each}>" for each in ("name=csrf value={0}", "name=t value=9f{0}", "name=in value=books")
    )
    tokens = {"http://shop.test/a": "alpha", "http://shop.test/b": "omega"}
    graph = decide({url: f"<form action=/find>{hidden.format(token)}{BOX}" for url, token in tokens.items()})
    assert not [quad for quad in graph.store if "alpha" in str(quad) or "omega" in str(quad)]
    assert select(graph, "SELECT (COUNT(*) AS ?n) { ?r a oc:Reading }") == [("1",)]
    assert select(graph, "SELECT ?name { ?r oc:freshInput ?name }") == [("csrf",), ("t",)]
    assert select(graph, "SELECT ?pair { ?r oc:fixedInput ?pair }") == [("in=books",)]


def test_the_query_on_a_page_of_results_is_no_label():
    (form,) = forms({"http://shop.test/find?q=moby+dick": "<form action=/find><input name=q value='Moby Dick'></form>"})
    assert form["fields"][0]["label"] is None


def test_a_form_worded_in_several_ways_has_one_verdict_whatever_the_order_of_pages():
    wordings = {"en": ("Title", "Author"), "de": ("Titel", "Verfasser"), "xx": ("Lorem", "Ipsum")}
    html = "<form action=/find>{} <input name=a> {} <input name=b><button>OK</button></form>"
    pages = {f"http://shop.test/{name}": html.format(*labels) for name, labels in wordings.items()}
    graphs = [decide(dict(order)) for order in itertools.islice(itertools.permutations(pages.items()), 0, None, 2)]
    assert len({frozenset(graph.store.quads_for_pattern(None, None, None, DefaultGraph())) for graph in graphs}) == 1
    assert select(graphs[0], "SELECT (COUNT(*) AS ?n) { ?form a oc:DeepWebEntry ; oc:hasField [] }") == [("2",)]
    assert {form["page"][-2:]: tuple(f["label"] for f in form["fields"]) for form in forms(pages)} == wordings
