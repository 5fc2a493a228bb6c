import csv
import io
import json
import signal
import subprocess

import pytest
import rdflib
from rich.cells import cell_len

import ontocrawl
from ontocrawl.cli.table import print_table
from tests.commands import call, fail, start, succeed
from tests.servers import Reply, serve
from tests.stores import HOSTILE, small_store

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")  # It warns of its own calls.

TITLES = "SELECT ?title { ?page a oc:Page ; dcterms:title ?title } ORDER BY ?title"


@pytest.fixture
def store(tmp_path_factory):
    return "--store", small_store(tmp_path_factory)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_table_is_the_default_and_shortens_iris(store):
    assert succeed("query", "SELECT DISTINCT ?class { ?p oc:status 200 ; a ?class }", *store).split()[2:] == ["oc:Page"]


def test_a_table_fits_the_terminal_and_obeys_nothing_in_a_cell(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    print_table(["title", "n"], [["\x1b[2J\u202e" + "源氏物語 " * 6, 7], ["x" * 40, 12]], out := Terminal())
    lines = out.getvalue().splitlines()
    assert max(map(cell_len, lines)) == 30
    assert lines[-2:] == ["x" * 26 + "  12", "x" * 14]
    assert out.getvalue().count("源") == 6
    assert not {"\x1b", "\u202e"} & set(out.getvalue())


def test_a_url_is_never_broken(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    url = "http://shop.test/" + "x" * 20
    print_table(["page", "n"], [[url, 1], ["http://shop.test/", None]], out := Terminal())
    assert out.getvalue() == f"page  {url}\nn     1\n\npage  http://shop.test/\n"


def test_json_is_exact_and_csv_is_safe(store, tmp_path):
    rows = json.loads(succeed("query", TITLES, *store, "--format", "json"))["results"]["bindings"]
    assert [row["title"]["value"] for row in rows] == [HOSTILE, "Emma", "Persuasion"]
    succeed("query", TITLES, *store, "--limit", "2", "--output", tmp_path / "titles.csv")
    with (tmp_path / "titles.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["title"], [f"'{HOSTILE}"], ["Emma"]]


def test_a_query_comes_from_standard_input_and_takes_parameters(store, tmp_path):
    (file := tmp_path / "q").write_text("\ufeffSELECT ?title { VALUES ?page { UNDEF } ?page dcterms:title ?title }")
    with file.open() as stdin:
        printed = succeed("query", "-", *store, "--bind", "page=http://shop.test/Emma", "--format", "csv", stdin=stdin)
    assert printed.split() == ["title", "Emma"]


def test_items_are_exported_as_a_table_of_the_properties_that_have_values(store):
    header, _, first, *_ = succeed("export", "items", "--format", "table", *store).splitlines()
    assert header.split() == ["title", "author", "price", "priceCurrency", "page"]
    assert first.split() == ["Emma", "Jane", "Austen", "7.5", "GBP", "http://shop.test/Emma"]


def test_the_list_needs_no_store(tmp_path):
    names = [line.split()[0] for line in succeed("query", "--list", cwd=tmp_path).splitlines()[2:]]
    assert {"entries", "fields", "records", "pages", "sites", "harvest"} <= set(names)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "SELECT * { FILTER(<urn:f>(1)) }"], "urn:f"),
        (["query", "pages", "--store", "~old"], "no store at ~old"),
        (["query", "pages", "--output", "x" * 300], "File name too long"),
        (["query", "pages", "--endpoint", "http://me:secret@127.0.0.1/sparql"], "takes no user name or password"),
        (["query", ""], "The query is empty"),
        (["query", "."], "no named query and no file"),
        (["query", "SELECT\u00a0* { ?s ?p ?o }"], "has a no-break space"),
        (["query", "SELECT * { ?s ?p “Emma” }"], "has a left double quotation mark"),
        (["query", "pages", "--format", "turtle"], "Only CONSTRUCT"),
        (["query", "pages", "--store", "nowhere"], "no store at nowhere"),
        (["export", "pages", "--format", "turtle"], "Choose from: jsonl"),
        (["export", "pages", "--output", "no/such/folder.csv"], "Cannot write no/such/folder.csv"),
    ],
)
def test_a_mistake_gets_one_line(store, tmp_path, arguments, message):
    assert message in fail(arguments[0], *store, *arguments[1:], cwd=tmp_path)


def test_no_rows_names_a_misspelt_term_and_no_other(store):
    query = "SELECT * { ?b book:Title 'book:x' ; book:pages ?n ; a oc:Redirect FILTER(xsd:double(?n) > 1) }"
    assert call("query", query, *store).stderr.splitlines() == [
        "No rows.",
        "book:Title is nowhere in the graph or its ontology. Did you mean book:title?",
    ]


def test_output_and_format_count_for_the_list_and_the_text_of_a_query(store, tmp_path):
    assert {"name", "question"} == json.loads(succeed("query", "--list", "--format", "json", *store))[0].keys()
    succeed("query", "sites", "--show", "--output", "mine.rq", *store, cwd=tmp_path)
    assert "shop.test" in succeed("query", "mine.rq", "--output", "-", *store, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.rq"]


def test_an_output_keeps_its_permissions_and_an_unknown_suffix_is_noted(store, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (private := tmp_path / "pages.dat").touch(0o600)
    assert ".dat is no format" in call("export", "pages", "--output=~/pages.dat", *store).stderr
    assert (private.stat().st_mode & 0o777, len(private.read_text().splitlines())) == (0o600, 3)


@pytest.mark.parametrize("command", [("export", "pages"), ("query", "sites")])
@pytest.mark.parametrize("name", ["prices.XLSX", "prices.csv.gz"])
def test_text_never_replaces_a_binary_file(store, tmp_path, command, name):
    (file := tmp_path / name).write_bytes(b"PK")
    result = call(*command, "--output", file, *store)
    assert (result.returncode, file.read_bytes()) == (1, b"PK")
    assert "name a .csv file" in result.stderr


def test_json_lines_stay_json_and_an_empty_csv_has_its_header(store):
    assert succeed("query", "SELECT (1e0 / 0 AS ?x) {}", *store, "--format", "jsonl") == '{"x": "INF"}\n'
    assert succeed("export", "forms", *store, "--format", "csv").startswith("page,form,kind,")


def test_service_reaches_the_network_only_if_allowed(store):
    answer = {"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "literal", "value": "far"}}]}}
    with serve({"*": Reply(json.dumps(answer), type="application/sparql-results+json")}) as site:
        query = f"SELECT ?x {{ SERVICE <{site.url('/sparql')}> {{ ?x ?p ?o }} }}"
        assert "--allow-service" in fail("query", query, *store)
        assert site.requests == []
        assert succeed("query", query, *store, "--allow-service").split()[-1] == "far"


def test_a_closed_pipe_or_ctrl_c_ends_an_endless_answer_quietly(store):
    endless = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    for stop in (lambda process: process.stdout.close(), lambda process: process.send_signal(signal.SIGINT)):
        with start("query", endless, *store, "--format", "json", stdin=subprocess.DEVNULL) as process:
            assert process.stdout.read(1) == "{"
            stop(process)
            assert process.stderr.read() == ""


def test_each_graph_export_parses_back_to_the_same_facts(store, tmp_path):
    with ontocrawl.Store(store[1]) as opened:
        (total,) = opened.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
        for suffix, format in {"ttl": "turtle", "nt": "nt", "rdf": "xml", "nq": "nquads", "trig": "trig"}.items():
            opened.export("graph", path := tmp_path / f"graph.{suffix}")
            back = rdflib.Dataset(default_union=True)
            back.parse(path, format=format)
            assert len(back) == total["n"]
            assert (rdflib.URIRef("http://shop.test/Sanditon"), rdflib.DCTERMS.title, rdflib.Literal(HOSTILE)) in back
