import asyncio
import os
import subprocess
import sys
from decimal import Decimal

import pytest
import rdflib

import ontocrawl
from ontocrawl.errors import InputError, QueryError, StoreError
from tests.commands import ENVIRONMENT
from tests.pages import blocks
from tests.servers import serve
from tests.stores import BOOK, HOSTILE, small_store


@pytest.fixture
def store(tmp_path_factory):
    with ontocrawl.Store(small_store(tmp_path_factory)) as store:
        yield store


def python(code, cwd):
    (script := cwd / "script.py").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, script], cwd=cwd, env=os.environ | ENVIRONMENT, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def test_the_manuals_examples_run_as_one_script_with_no_main_guard(tmp_path):
    assert python("\n".join(blocks("python.md", "python")), tmp_path).count("nothing is left to fetch") == 1
    assert "Pride and Prejudice" in (tmp_path / "records.csv").read_text(encoding="utf-8")


def test_importing_the_package_imports_nothing_else(tmp_path):
    code = "import sys, ontocrawl; print([name for name in sys.modules if name.startswith(('ontocrawl.', 'pyoxi'))])"
    assert python(code, tmp_path) == "[]\n"


def test_every_public_name_resolves():
    assert [getattr(ontocrawl, name).__name__ for name in ontocrawl.__all__] == ontocrawl.__all__


def test_a_crawl_runs_inside_an_event_loop_with_settings_as_people_type_them(tmp_path):
    async def cell(url):
        return ontocrawl.run(
            url, store=str(tmp_path / "s"), strategy="breadth-first", exclude="/b$", delay=0, workers=1
        )

    with serve({"/": "<a href=/a>a</a> <a href=/b>b</a>", "/a": BOOK.format(name="Emma", title="Emma")}) as site:
        summary = asyncio.run(cell(site.url()))
    assert (summary.pages, summary.records) == (2, 1)
    assert [record["price"] for record in ontocrawl.Store(summary.store).records()] == [Decimal("7.5")]


def test_a_wrong_setting_is_named_before_anything_is_made(tmp_path):
    with pytest.raises(InputError, match="focused, breadth-first"):
        ontocrawl.run("http://127.0.0.1/", store=tmp_path / "s", strategy="best")
    with pytest.raises(TypeError, match="max_page"):
        ontocrawl.run("http://127.0.0.1/", store=tmp_path / "s", max_page=1)
    assert list(tmp_path.iterdir()) == []


def test_rows_hold_python_values_and_parameters_are_terms(store):
    query = "SELECT ?page ?status ?none { VALUES ?title { UNDEF } ?page dcterms:title ?title ; oc:status ?status }"
    assert store.query(query, title=HOSTILE) == [{"page": "http://shop.test/Sanditon", "status": 200, "none": None}]
    assert len(store.query(query, title=["Emma", "Persuasion"])) == 2
    assert store.ask("ASK { VALUES ?price { UNDEF } ?book book:price ?price }", price=Decimal("7.5"))
    with pytest.raises(QueryError, match="Use `ask`"):
        store.query("ASK {}")


def test_the_graph_as_rdflib_and_owlready2(store):
    assert store.to_rdflib().value(rdflib.URIRef("http://shop.test/Emma"), rdflib.DCTERMS.title).value == "Emma"
    books = store.to_owlready2()["https://w3id.org/ontocrawl/books#Book"].instances()
    assert sorted(book.title[0] for book in books) == ["Emma", "Persuasion", "Sanditon"]


def test_a_closed_store_says_so(store):
    store.close()
    with pytest.raises(StoreError, match="closed"):
        store.query("pages")


@pytest.mark.parametrize("text", ["book: a novel", "java: the island", ":)"])
def test_text_that_only_starts_like_a_prefixed_name_is_bound_as_text(store, text):
    assert store.query("SELECT ?x { VALUES ?x { UNDEF } FILTER isLiteral(?x) }", x=text) == [{"x": text}]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "page.html").write_text("<p>Text")
    assert ontocrawl.ingest("~/page.html", store="~/kept", workers=1).store == tmp_path / "kept"
    with ontocrawl.Store("~/kept") as opened:
        opened.export("pages", "~/pages.csv")
    assert "page.html" in (tmp_path / "pages.csv").read_text()


def test_search_takes_its_terms_as_a_dict(demo_copy):
    findings = ontocrawl.search({"author": "Austen", "price": "..10"}, store=demo_copy, workers=1)
    assert {author for record in findings.records for author in record["author"]} == {"Jane Austen"}
