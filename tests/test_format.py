"""Every release must open the stores of earlier ones. Never remake a fixture; add one when the format changes.

format-1.tar.xz is the demo's crawl, followed by `search --demo author=Austen`, less Oxigraph's own logs.
format-2.tar.xz is the same, with one example taught.
"""

import json
import shutil
from pathlib import Path

import pyoxigraph
import pytest

import ontocrawl
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.project import Project
from ontocrawl.ontology.weights import number
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.pipeline.writer import Writer
from ontocrawl.rdf import OC, OWL
from ontocrawl.store.files.folder import FORMAT
from ontocrawl.store.status import status
from tests.commands import select

PAGES, RECORDS = 82, 106
PROVENANCE = "SELECT ?page ?time ?run { ?page a oc:Page ; prov:generatedAtTime ?time ; prov:wasGeneratedBy ?run }"
ASKED = "SELECT ?run ?command ?seed { ?run oc:command ?command OPTIONAL { ?run oc:seed ?seed } }"
SUBMITTED = "SELECT ?values ?site { [] oc:submittedValues ?values ; oc:submittedTo/oc:site ?site }"
PREFIXES = {"oc": "https://w3id.org/ontocrawl/ns#", "prov": "http://www.w3.org/ns/prov#"}


@pytest.fixture
def store(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("fixtures") / "format-1.tar.xz", tmp_path)
    return tmp_path / "ontocrawl-demo"


def rows(graph, query):
    results = graph.query(query, prefixes=PREFIXES, use_default_graph_as_union=True)
    return sorted(tuple(term.value if term else "" for term in row) for row in results)


def test_a_reader_upgrades_it_and_nothing_is_lost(store, caplog):
    old = pyoxigraph.Store.read_only(str(store / "graph-1" / "oxigraph"))
    before = [rows(old, query) for query in (PROVENANCE, ASKED, SUBMITTED)]
    with open_reader(store) as reader:
        assert [rows(reader.graph.store, query) for query in (PROVENANCE, ASKED, SUBMITTED)] == before
        found = status(reader)
    assert (found.format, found.pages, found.entries, found.behind) == (FORMAT, PAGES, 5, 0)
    assert found.records >= 0.95 * RECORDS
    assert "rebuilt once" in caplog.text
    assert select(store, "SELECT ?page { ?page oc:answers [] ; oc:hasRecord/book:author 'Jane Austen' }")


def test_an_upgrade_that_fails_is_made_again_even_where_the_ontology_is_gone(store, tmp_path, monkeypatch):
    head = store / "graph-1" / "domain" / "domain.json"
    saved = json.loads(head.read_bytes())
    saved["queries"]["mine"] = "ASK { ?book a book:Book }"
    head.write_text(json.dumps(saved | {"source": str(tmp_path / "gone" / "mine.ttl")}))
    (tmp_path / "new.html").write_text("<p>One more page")
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Writer, "write", None)
        ontocrawl.ingest(tmp_path / "new.html", store=store, workers=1)
    summary = ontocrawl.ingest(tmp_path / "new.html", store=store, workers=1)
    assert (summary.stored, summary.entries) == (PAGES + 1, 5)
    assert summary.records >= 0.95 * RECORDS
    assert ontocrawl.Store(store).ask("mine")


def test_submissions_follow_an_entry_whose_iri_changes(store):
    graph = pyoxigraph.Store(str(store / "graph-1" / "oxigraph"))
    before = rows(graph, SUBMITTED)
    for form in {entry for (entry,) in rows(graph, "SELECT ?entry { [] oc:submittedTo ?entry }")}:
        for old, new in ((f"<{form}> ?p ?o", f"<{form}x> ?p ?o"), (f"?s ?p <{form}>", f"?s ?p <{form}x>")):
            graph.update(f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{ {old} }}")
        (store / "journal.nt").write_text((store / "journal.nt").read_text().replace(form, form + "x"))
    del graph
    for _ in range(2):
        ontocrawl.reload(store=store, workers=1)
        assert select(store, SUBMITTED) == before != []


def test_a_projects_copies_of_earlier_files_do_not_hold_it_back(store, tmp_path):
    saved = json.loads((store / "graph-1" / "domain" / "domain.json").read_bytes())
    edited = {"totals": saved["queries"]["totals"] + "# Mine"}
    for name, text in ({name: saved["queries"][name] for name in ("pages", "decide/54-records")} | edited).items():
        (path := tmp_path / "queries" / f"{name}.rq").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert Project(tmp_path).queries() == Project().queries() | edited

    (tmp_path / "weights").mkdir()
    (tmp_path / "weights" / "stand-ins.ttl").write_text(f"{OC.standIns} {OC.maxBareLines} 9 .")
    (tmp_path / "mine.ttl").write_text(f"<http://example.org/Tea> a {OWL.Class} .")
    domain = load_domain(tmp_path / "mine.ttl")
    assert (number(domain, OC.maxBareLines), number(domain, OC.maxNoticeWords)) == (9, 150)


def test_format_2_opens_and_reloads_whole(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("fixtures") / "format-2.tar.xz", tmp_path)
    store = tmp_path / "ontocrawl-demo"
    with open_reader(store) as reader:
        before = [rows(reader.graph.store, query) for query in (PROVENANCE, ASKED, SUBMITTED)]
        assert (status(reader).pages, status(reader).entries) == (97, 5)
    ontocrawl.reload(store=store, workers=1)
    assert [select(store, query) for query in (PROVENANCE, ASKED, SUBMITTED)] == before
    assert select(store, "SELECT ?book { <http://127.0.0.1:18738/crate/9781999947415> oc:hasRecord/book:pages 488 }")
