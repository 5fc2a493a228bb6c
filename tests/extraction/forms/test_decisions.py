import pytest

from ontocrawl.rdf import OC
from tests.extraction.forms.reading import URL, decide, forms, select

KINDS = [
    ("search", "<form><input name=q><button>Go</button>"),
    ("search", "<div><input placeholder=検索><button></button></div>"),
    ("login", "<form method=post>Benutzer <input> Kennwort <input type=password><button>Anmelden</button>"),
    (
        "registration",
        "<form method=post>Email <input> <input type=password><input type=password><button>Sign up</button>",
    ),
    (
        "password-recovery",
        "<h1>Mot de passe oublié</h1><form method=post>Courriel <input><button>Réinitialiser</button>",
    ),
    (
        "contact",
        "<form method=post>Имя <input> Почта <input> Сообщение <textarea></textarea><button>Отправить</button>",
    ),
    ("mailing-list", "<form method=post><input type=email><button>Subscribe</button>"),
    ("order", "<form method=post action=/cart>Quantity <input name=qty><button>Add to basket</button>"),
    ("other", "<form method=post><select name=currency><option>EUR</select>"),
]
ONE_BOX = "<form action=/find><input name=q><button>Search</button></form>"


def search_form(*labels, button="Search"):
    fields = "".join(f"<p>{label} <input name=f{number}>" for number, label in enumerate(labels))
    return f"<form action=/find>{fields}<button>{button}</button></form>"


def extending_books(tmp_path, statements):
    (tmp_path / "mine.ttl").write_text(f"""
        @prefix oc: <https://w3id.org/ontocrawl/ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        <http://example.org/mine> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
        {statements}
    """)
    return str(tmp_path / "mine.ttl")


@pytest.mark.parametrize(("kind", "html"), KINDS)
def test_kinds(kind, html):
    assert [form["kind"] for form in forms(html)] == [kind]


@pytest.mark.parametrize(
    ("labels", "domain"),
    [
        (["Title", "Author"], "books"),
        (["ISBN"], "books"),
        (["Titre", "Auteur", "Éditeur"], "books"),
        (["Title", "Price"], None),
        (["Title", "Writer", "Director", "Actor"], None),
        (["From", "To", "Departure date", "Return date", "Adults"], "travel"),
        (["Reiseziel", "Anreise", "Abreise"], "travel"),
        (["Pick-up location", "Drop-off date"], "travel"),
        (["Make", "Model", "City", "Price"], None),
    ],
)
def test_the_domain_of_a_form(labels, domain):
    claimed = [name for name in ("books", "travel") if forms(search_form(*labels), name)[0]["entry"]]
    assert claimed == ([domain] if domain else [])


def test_a_form_that_asks_for_a_book_by_letter_is_no_entry():
    html = "<form method=post>Title <input> ISBN <input> Your email <input> Message <textarea></textarea><button>Send"
    assert [(form["kind"], form["entry"]) for form in forms(html)] == [("contact", False)]


def test_one_box_takes_its_domain_from_its_page():
    assert [forms(ONE_BOX, relevance={URL: score})[0]["entry"] for score in (0.02, 0.3)] == [False, True]


def test_one_box_takes_its_domain_from_its_site_and_loses_it_again():
    shelves = {f"http://shop.test/shelf/{n}": "" for n in range(2)}
    pages, relevance = {URL: ONE_BOX, **shelves}, dict.fromkeys(shelves, 0.3)
    assert forms(pages, relevance=relevance)[0]["entry"]
    assert not forms(pages | {f"http://shop.test/toy/{n}": "" for n in range(12)}, relevance=relevance)[0]["entry"]


def test_one_box_takes_its_domain_from_its_sites_advanced_search():
    pages = {URL: ONE_BOX, "http://shop.test/more": search_form("Author", "ISBN"), "http://other.test/": ONE_BOX}
    assert {form["page"]: form["entry"] for form in forms(pages)} == dict(zip(pages, [True, True, False], strict=True))


def test_only_a_sites_own_search_takes_its_whole_domain_from_its_pages():
    history = (
        "<form action=/log id=search>Until <input type=date name=d> Tag filter <input name=t><button>Show</button>"
    )
    pages = {f"http://shop.test/{n}": ONE_BOX + history for n in range(4)} | {URL: ONE_BOX.replace("find", "links")}
    found = forms(pages, relevance=dict.fromkeys(pages, 0.3))
    assert {form["action"] for form in found if form["entry"]} == {"http://shop.test/find"}


@pytest.mark.parametrize("label", ["Search the help", "Results per page"])
def test_a_form_that_looks_for_nothing_of_the_domain_takes_none_from_its_page(label):
    assert not forms(search_form(label), relevance={URL: 0.3})[0]["entry"]


@pytest.mark.parametrize(("label", "is_entry"), [("Search this site", True), ("Director, actor or DVD", False)])
def test_on_pages_with_records_a_sites_own_search_needs_no_words_of_the_domain(label, is_entry):
    assert (
        forms(search_form(label), relevance={URL: 0.3}, stated=f"<{URL}> {OC.hasRecord} <urn:book> .")[0]["entry"]
        is is_entry
    )


def test_a_search_of_the_website_is_no_entry_beside_one_of_the_catalogue():
    html = ONE_BOX + search_form("Search this site").replace("/find", "/site")
    found = forms(html, relevance={URL: 0.3}, stated=f"<{URL}> {OC.hasRecord} <urn:book> .")
    assert [form["action"] for form in found if form["entry"]] == ["http://shop.test/find"]


def test_on_a_site_that_the_user_named_half_the_context_is_enough():
    graph = decide(ONE_BOX, relevance={URL: 0.11})
    assert not select(graph, "SELECT ?form { ?form a oc:DeepWebEntry }")
    graph = decide(ONE_BOX, relevance={URL: 0.11}, stated=f"<urn:run> {OC.seed} <{URL}> .")
    assert select(graph, "SELECT ?form { ?form a oc:DeepWebEntry }")


def test_a_box_that_filters_its_own_page_neither_is_an_entry_nor_outshines_one():
    sieve = '<nav><input type=search aria-label="Filter items"></nav>'
    pages = {f"http://shop.test/{n}": sieve for n in range(3)} | {URL: sieve + ONE_BOX}
    found = forms(pages, relevance=dict.fromkeys(pages, 0.3))
    assert [form["action"] for form in found if form["entry"]] == ["http://shop.test/find"]


def test_strict_mode_applies_the_papers_rules(tmp_path):
    strict = extending_books(tmp_path, "oc:formRules oc:strict true .")
    cases = {
        search_form("Title", "Artist", "Label"): True,
        search_form("Title", "Author"): False,
        search_form("Title", "Author", "Password"): False,
        search_form("Title", "Author", "ISBN", button="Send"): False,
        search_form("Make", "Model", "Colour"): False,
    }
    assert {html: forms(html, strict, {URL: 0.3})[0]["entry"] for html in cases} == cases


@pytest.mark.parametrize(
    "denial",
    [
        "<{form}> a oc:NotAnEntry .",
        "<{form}> a [ owl:complementOf oc:DeepWebEntry ] .",
        "<{page}> a oc:NotAnEntry .",
        "<{form}> oc:kind 'other' .",
    ],
)
def test_the_user_can_deny_an_entry(tmp_path, denial):
    (before,) = forms(html := search_form("Author", "ISBN"))
    (after,) = forms(html, extending_books(tmp_path, denial.format(**before)))
    assert (before["entry"], after["entry"]) == (True, False)


def test_the_user_can_assert_an_entry_and_a_kind(tmp_path):
    (before,) = forms(html := "<form method=post><input type=email><button>Subscribe</button>")
    graph = decide(html, extending_books(tmp_path, f"<{before['form']}> a oc:DeepWebEntry ; oc:kind 'search' ."))
    assert select(graph, "SELECT ?kind { ?form a oc:DeepWebEntry ; oc:kind ?kind }") == [("search",)]


def test_the_user_can_change_a_weight(tmp_path):
    weight = "<https://w3id.org/ontocrawl/cues#query-in-name> <https://w3id.org/ontocrawl/kinds#order> 50.0 ."
    assert forms(ONE_BOX, extending_books(tmp_path, weight))[0]["kind"] == "order"
