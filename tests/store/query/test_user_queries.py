import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.errors import QueryError
from ontocrawl.ontology.sparql import bind
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.user_queries import ServiceRefusedError, UserQuery, query_text, summary, term

PREFIXES = {"ex": "http://example.org/", "service": "http://example.org/service#", "": "http://example.org/"}


def values(text, **dataset):
    store = ox.Store()
    store.update("PREFIX : <http://example.org/> INSERT DATA { :s :p 1 GRAPH :a { :s :p 2 } GRAPH :b { :s :p 3 } }")
    return sorted(int(row[0].value) for row in UserQuery(text, **dataset).ask(Graph(store, PREFIXES, {})))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SELECT ?o { ?s ?p ?o }", [1, 2, 3]),
        ("SELECT ?from { ?s ?p ?from FILTER(?from != 'FROM ex:a') } # from ex:a", [1, 2, 3]),
        ("SELECT ?o FROM ex:a { ?s ?p ?o }", [2]),
        ("SELECT ?o fromex:a from ex:b { ?s ?p ?o }", [2, 3]),
        ("SELECT ?o { GRAPH ?g { ?s ?p ?o } }", [2, 3]),
        ("SELECT ?o FROM NAMED ex:b { GRAPH ?g { ?s ?p ?o } }", [3]),
    ],
)
def test_the_default_graph_is_the_union_unless_the_query_says_otherwise(text, expected):
    assert values(text) == expected


def test_a_dataset_given_beside_the_query_overrides_its_own():
    assert values("SELECT ?o FROM ex:a { ?s ?p ?o }", default_graphs=["http://example.org/b"]) == [3]
    assert values("SELECT ?o { GRAPH ?g { ?s ?p ?o } }", named_graphs=["http://example.org/a"]) == [2]


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE ex:x {}",
        "sErViCe SILENT ?x {}",
        "SERVICEex:x {}",
        "SERVICE:x {}",
        "?s ?p 1SERVICE<urn:x>{}",
        "?s ?p trueSERVICE:x {}",
        "FILTER EXISTS { SERVICE#\n ex:x {} }",
        "FILTER(1<2)SERVICE<urn:x>{}",
    ],
)
def test_service_is_refused_however_it_is_written(pattern):
    with pytest.raises(ServiceRefusedError):
        UserQuery(f"SELECT * {{ {pattern} }}").vet(PREFIXES)


def test_the_word_service_is_harmless_in_names_strings_and_comments():
    text = "SELECT ?service { ?Service ?p ?service FILTER(?p NOT IN (service:x, <urn:SERVICE>, 'SERVICE')) } # SERVICE"
    assert values(text) == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT * {\n ?s ?p }", "line 2"),
        ("SELECT * { <http://a/b> 'x:y' foo:bar }", "not valid SPARQL"),
        ("SELECT * { <http://a/b> foo:bar 'x:y' }", "prefix foo: is not declared"),
        ("PREFIX a: <urn:a> INSERT DATA { a:a a:b a:c }", "read-only"),
        pytest.param("ASK " + "{" * 50_000, "nested more than 100", id="deep"),
        ("SELECT * {\n?s a ex:Page\n?s ?p ?o }", "line 2, column 6 .`ex:Page`.. A dot is missing"),
        ("ASK { FILTER(1 < 2 and true) }", "Did you mean &&"),
        (" # nothing\n", "empty"),
        ("SELECT * { ?s ?p '\ud800' }", "not valid SPARQL"),
    ],
)
def test_a_bad_query_gets_one_clear_line(text, message):
    with pytest.raises(QueryError, match=message) as raised:
        UserQuery(text).vet(PREFIXES)
    assert "\n" not in str(raised.value)


@given(st.lists(st.sampled_from(["SELECT", "ASK", "*", "{", "}", "?s", "x:y", "\n", "\r", "é", "'", "<", "#", " "])))
def test_no_text_raises_anything_but_a_query_error(parts):
    try:
        UserQuery("".join(parts)).vet(PREFIXES)
    except QueryError as error:
        assert len(str(error).splitlines()) == 1


def test_a_query_is_a_name_a_file_or_text(tmp_path):
    file = tmp_path / "my query.rq"
    file.write_bytes(b"\xef\xbb\xbfASK\r\n{}\r\n")
    queries = {"pages": "# Which\n# pages? All of them.\nASK {}"}
    assert summary(query_text("pages", queries)) == "Which pages?"
    assert query_text(str(file), queries) == "ASK\n{}\n"
    assert query_text("DESCRIBE ex:a", queries) == "DESCRIBE ex:a"
    with pytest.raises(QueryError, match="Did you mean pages"):
        query_text("page", queries)


@given(
    st.text(
        st.characters(
            exclude_categories=["C", "Zl", "Zp"],
        )
    )
)
def test_a_parameter_is_only_ever_a_value(text):
    query = bind("SELECT ?x { VALUES ?x { UNDEF } }", x=term(f'"{text}"', PREFIXES))
    assert [row[0].value for row in UserQuery(query).ask(Graph(ox.Store(), {}, {}))] == [text]
