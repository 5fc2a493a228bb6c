import pytest

from tests.extraction.forms.reading import decide, forms, select

SEARCH = "<button>Search</button></form>"
MATCHES = "?field oc:controlName ?name ; oc:hasMatch ?match . ?match oc:concept ?concept"


@pytest.mark.parametrize(
    ("label", "concepts"),
    [
        ("Author's name", ["author"]),
        ("Publisher", ["publisher"]),
        ("Publishers", ["publisher"]),
        ("Published after", ["datePublished"]),
        ("Title, author or ISBN", ["author", "isbn", "title"]),
        ("Poet", ["author"]),
        ("Titelstichwort", ["title"]),
        ("Éditeurs", ["publisher"]),
        ("Titulo", ["title"]),
        ("Поиск по автору", ["author"]),
        ("著者名", ["author"]),
        ("请输入书名", ["title"]),
        ("Booking", []),
        ("Search by", []),
        ("Sort by title", []),
    ],
)
def test_what_a_label_matches(label, concepts):
    (form,) = forms(f"<form>{label} <input>{SEARCH}")
    assert form["fields"][0]["concepts"] == concepts


def test_a_word_of_another_language_is_not_read_into_english():
    html = "<html lang={}><form>Editorial <input>" + SEARCH
    assert ["publisher" in forms(html.format(tag))[0]["fields"][0]["concepts"] for tag in ("es", "en")] == [True, False]


def test_classes_match_one_to_one_and_properties_one_to_many():
    menu = "<select name=a><option>Any<option value=h>Hardback</select>"
    graph = decide(f"<form>Binding {menu}<br><input name=txtAuthor><br>Cost <input name=c>{SEARCH}")
    query = f"SELECT ?name ?concept ?arity ?score ?value {{ {MATCHES} ; oc:arity ?arity ; oc:matchScore ?score"
    assert select(graph, query + " OPTIONAL { ?match oc:optionValue ?value } }") == [
        ("a", "Hardcover", "1:1", "0.8", "h"),
        ("a", "format", "1:m", "1", ""),
        ("c", "price", "1:m", "0.7", ""),
        ("txtAuthor", "author", "1:m", "0.62", ""),
    ]


@pytest.mark.parametrize(
    "html",
    [
        "Price from <input name=a> to <input name=b>",
        "Price <input name=a> - <input name=b>",
        "Min price <input name=a><br>Max price <input name=b>",
        "<table><tr><td>Preis<td>von <input name=a> bis <input name=b></table>",
        "<fieldset><legend>Price</legend><input name=a placeholder=min><input name=b placeholder=max></fieldset>",
    ],
)
def test_ranges(html):
    graph = decide(f"<form>{html}{SEARCH}")
    assert select(graph, f"SELECT ?name ?concept ?bound {{ {MATCHES} . ?field oc:bound ?bound }}") == [
        ("a", "price", "Lower"),
        ("b", "price", "Upper"),
    ]


def test_from_and_to_are_two_places_on_a_travel_form():
    graph = decide(f"<form>From <input name=a> To <input name=b>{SEARCH}", "travel")
    assert select(graph, f"SELECT ?name ?concept ?bound {{ {MATCHES} OPTIONAL {{ ?field oc:bound ?bound }} }}") == [
        ("a", "origin", ""),
        ("b", "destination", ""),
    ]


@pytest.mark.parametrize("caption", ["<h3>Author</h3>", ""])
def test_a_split_name(caption):
    graph = decide(f"<form>{caption}First name <input name=a><br>Last name <input name=b>{SEARCH}")
    assert select(graph, f"SELECT ?name ?concept ?part {{ {MATCHES} . ?field oc:part ?part }}") == [
        ("a", "author", "GivenName"),
        ("b", "author", "FamilyName"),
    ]


def test_the_name_on_a_registration_form_is_no_author():
    html = "<form method=post>Last name <input> Password <input type=password> Again <input type=password>"
    assert [field["concepts"] for field in forms(html + "<button>Register</button>")[0]["fields"]] == [[], [], []]


def test_a_split_date():
    menus = "".join(f"<select name=in_{part}></select>" for part in ("day", "month", "year"))
    graph = decide(f"<form>Check-in {menus}{SEARCH}", "travel")
    assert select(graph, f"SELECT ?concept ?part {{ {MATCHES} . ?field oc:part ?part }}") == [
        ("checkIn", "Day"),
        ("checkIn", "Month"),
        ("checkIn", "Year"),
    ]


MENU = "<select name=by{0}><option value=t>Title<option value=a>Author</select>"
RADIOS = "<input type=radio name=by{0} value=t> Title <input type=radio name=by{0} value=a> Author"


@pytest.mark.parametrize(
    "row", [f"{MENU} <input name=q{{0}}>", f"<input name=q{{0}}> in {MENU}", f"<input name=q{{0}}> {RADIOS}"]
)
def test_search_by_selectors(row):
    graph = decide(f"<form><p>{row.format(1)}<p>{row.format(2)}<p>Sort by {MENU.format(3)}{SEARCH}")
    query = f"""SELECT ?name ?box ?concept ?value {{
        {MATCHES} ; oc:optionValue ?value . ?field oc:selectsFor/oc:controlName ?box
    }}"""
    assert select(graph, query) == [
        (f"by{number}", f"q{number}", concept, concept[0]) for number in (1, 2) for concept in ("author", "title")
    ]


def test_an_ontology_with_nothing_but_names(tmp_path):
    (tmp_path / "wine.ttl").write_text("""
        @prefix : <http://example.org/wine#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        :Wine a owl:Class . :GrapeVariety a owl:Class . :vintage a owl:DatatypeProperty .
        :price a owl:DatatypeProperty .
    """)
    wine, shop = (
        forms(f"<form>{labels[0]} <input> {labels[1]} <input>{SEARCH}", str(tmp_path / "wine.ttl"))[0]
        for labels in (("Grape varieties", "Vintage"), ("Price", "Colour"))
    )
    assert [field["concepts"] for field in wine["fields"]] == [["GrapeVariety"], ["vintage"]]
    assert (wine["entry"], shop["entry"]) == (True, False)
