import asyncio
import json
import shutil

import pytest

import ontocrawl
from ontocrawl.errors import OntologyError, QueryError, StoreError
from ontocrawl.pipeline.replay import OntologyChoice, reload
from ontocrawl.pipeline.writer import Writer
from ontocrawl.settings import Settings
from ontocrawl.store.files.folder import FORMAT
from tests.commands import select, succeed, timeless
from tests.crawl.pages import book, crawl, fetched, page
from tests.servers import serve

HEAD = """@prefix : <http://example.org/mine#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
<http://example.org/mine> a owl:Ontology ."""
BIRDS = HEAD + ":Owl a owl:Class . :Feather a owl:Class ."
BOOKS = HEAD + "<http://example.org/mine> owl:imports <https://w3id.org/ontocrawl/books> ."
OWLS = "An owl has soft feathers, and each feather helps the owl to fly quietly. Owls hunt by night. " * 3


@pytest.fixture
def site():
    links = [("/emma", "a novel and its author"), ("/owls", "owl feathers")]
    with serve({"/": page(*links), "/emma": book(), "/owls": page(text=OWLS)}) as site:
        yield site


@pytest.fixture
def ontology(tmp_path):
    (path := tmp_path / "mine.ttl").write_text(BIRDS)
    return path


def test_a_reload_says_what_changed_and_equals_a_fresh_crawl(site, ontology, tmp_path):
    crawl(site.url(), tmp_path / "kept", ontology=ontology)
    ontology.write_text(BOOKS)
    requests = len(site.requests)
    output = succeed("reload", "--store", tmp_path / "kept")
    assert len(site.requests) == requests
    for phrase in ("+3 concept matches", "+1 record", "no longer relevant"):
        assert phrase in output
    crawl(site.url(), tmp_path / "fresh", ontology=ontology)
    assert timeless(tmp_path / "kept") == timeless(tmp_path / "fresh")


def test_a_run_notices_a_changed_ontology_and_rescores_its_queue(site, ontology, tmp_path):
    ontology.write_text(BOOKS)
    crawl(site.url(), tmp_path / "store", ontology=ontology, max_pages=1)
    ontology.write_text(BIRDS)
    said = []
    crawl([], tmp_path / "store", max_pages=1, progress=ontocrawl.Progress(notify=said.append))
    assert "has changed" in said[0]
    assert fetched(site) == ["/", "/owls"]


def test_an_edited_query_changes_the_decision_and_a_broken_one_changes_nothing(site, ontology, tmp_path):
    store, decision = tmp_path / "store", tmp_path / "queries" / "decide" / "69-relevant.rq"
    crawl(site.url(), store, ontology=ontology)
    before = timeless(store)
    decision.parent.mkdir(parents=True)
    for broken in ("CONSTRUCT {", "SELECT * {}", "CONSTRUCT { ?page oc:relevant [] } { ?page a oc:Page }"):
        decision.write_text(broken)
        with pytest.raises(QueryError, match="69-relevant"):
            ontocrawl.reload(store=store)
        assert timeless(store) == before
    decision.write_text("CONSTRUCT { ?page oc:relevant true } { ?page a oc:Page }")
    crawl([], store)
    assert len(select(store, "SELECT ?page { ?page oc:relevant true }")) == 3


def test_a_broken_or_missing_ontology_leaves_the_graph_whole(site, ontology, tmp_path):
    crawl(site.url(), tmp_path / "store", ontology=ontology)
    before = timeless(tmp_path / "store")
    ontology.write_text(BIRDS + "\n:Beak a")
    with pytest.raises(OntologyError, match="line 3"):
        ontocrawl.reload(store=tmp_path / "store")
    ontology.unlink()
    crawl([], tmp_path / "store")
    assert timeless(tmp_path / "store") == before


def test_a_store_of_a_later_format_is_refused(site, tmp_path):
    crawl(site.url(), tmp_path)
    manifest = tmp_path / "ontocrawl.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": FORMAT + 1}))
    with pytest.raises(StoreError, match="Upgrade ontocrawl"):
        crawl([], tmp_path)


def test_a_manifest_without_its_checkpoint_is_called_damaged(site, tmp_path):
    crawl(site.url(), tmp_path)
    (tmp_path / "ontocrawl.json").write_text(json.dumps({"format": 1, "generation": 1}))
    with pytest.raises(StoreError, match="damaged"):
        crawl([], tmp_path)


@pytest.mark.parametrize("resume", [ontocrawl.ingest, ontocrawl.run])
@pytest.mark.parametrize("step", ["write", "settle"])
def test_pages_fetched_before_a_crash_have_their_sites_revised_after_it(tmp_path, monkeypatch, step, resume):
    def crash(*arguments):
        raise KeyError

    form = "<form><label>Title <input name=t></label><label>ISBN <input name=i></label><button>Search</button></form>"
    with serve({"/": book() + form}) as site:
        crawl(site.url(), tmp_path / "whole")
        with monkeypatch.context() as patch, pytest.raises(KeyError):
            patch.setattr(Writer, step, crash)
            crawl(site.url(), tmp_path / "cut")
        assert not select(tmp_path / "cut", "SELECT * { ?form oc:hasField ?field }")
        resume([], store=tmp_path / "cut")
    fields = "SELECT ?field { ?form oc:hasField ?field } ORDER BY ?field"
    assert select(tmp_path / "cut", fields) == select(tmp_path / "whole", fields) != []


@pytest.mark.parametrize("damage", ["archive gone", "archive cut", "archive garbled", "journal gone"])
def test_a_graph_that_is_the_only_copy_is_never_replaced(site, tmp_path, damage):
    crawl(site.url(), tmp_path)
    before, file = timeless(tmp_path), tmp_path / ("journal.nt" if "journal" in damage else "archive/000001.warc.gz")
    data = file.read_bytes()
    file.unlink()
    if "gone" not in damage:
        file.write_bytes(data[:-50] + b"?" * 50 * ("garbled" in damage))
    assert bool(ontocrawl.Store(tmp_path).status().missing) == ("garbled" not in damage)
    with pytest.raises(StoreError, match="only copy"):
        ontocrawl.reload(store=tmp_path, workers=1)
    assert timeless(tmp_path) == before


def test_a_deleted_graph_is_rebuilt_with_its_ontology_and_a_users_copies_stay(site, ontology, tmp_path):
    store = tmp_path / "store"
    crawl(site.url(), store, ontology=ontology)
    before = timeless(store)
    shutil.copytree(store / "graph-1", store / "graph-2024")
    (store / "graph-1").rename(store / "graph-1.bak")
    ontocrawl.reload(store=store, workers=1)
    assert timeless(store) == before
    shutil.rmtree(store / "graph-2" / "oxigraph")
    assert crawl([], store).stored == 3
    assert sorted(path.name for path in store.glob("graph-*")) == ["graph-1.bak", "graph-2024", "graph-3"]


def test_a_copied_project_reads_its_own_ontology(site, tmp_path):
    (tmp_path / "first").mkdir()
    (tmp_path / "first" / "mine.ttl").write_text(BIRDS)
    crawl(site.url(), tmp_path / "first" / "store", ontology=tmp_path / "first" / "mine.ttl")
    copy = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    assert ontocrawl.Store(copy / "store").status().ontology == str(copy / "mine.ttl")
    (copy / "mine.ttl").write_text(BOOKS)
    assert crawl([], copy / "store").records == 1


def test_an_undone_run_stays_out_of_the_graph(tmp_path):
    with serve({"/": book(), "/search": book("Persuasion")}) as site:
        crawl(site.url(), tmp_path)
        before = timeless(tmp_path)
        assert ontocrawl.search("author=Austen", store=tmp_path, workers=1).records
    for undo in (["urn:ontocrawl:run:2"], []):
        asyncio.run(reload(tmp_path, OntologyChoice(), Settings(workers=1), ontocrawl.Progress(), undo))
        assert timeless(tmp_path) == before
