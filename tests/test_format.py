"""Every release must open the stores of earlier ones. Never remake a fixture; add one when the format changes.

format-1.tar.xz is the demo's crawl, followed by `search --demo author=Austen`, less Oxigraph's own logs.
"""

import shutil
from pathlib import Path

import pytest

import ontocrawl
from tests.commands import export, select

PAGES, RECORDS = 82, 106
PROVENANCE = "SELECT ?page ?time ?run { ?page a oc:Page ; prov:generatedAtTime ?time ; prov:wasGeneratedBy ?run }"
ASKED = "SELECT ?run ?command ?seed { ?run oc:command ?command OPTIONAL { ?run oc:seed ?seed } }"


@pytest.fixture
def store(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("fixtures") / "format-1.tar.xz", tmp_path)
    return tmp_path / "ontocrawl-demo"


def test_it_opens_as_it_was_stored(store):
    with ontocrawl.Store(store) as opened:
        status = opened.status()
    assert (status.format, status.pages, status.entries, status.records, status.behind) == (1, PAGES, 5, RECORDS, 0)
    assert len(export("records", store)) == RECORDS


def test_it_takes_more_pages_and_reloads_whole(store, tmp_path):
    pages, runs = select(store, PROVENANCE), select(store, ASKED)
    (tmp_path / "new.html").write_text("<p>One more page")
    assert ontocrawl.ingest(tmp_path / "new.html", store=store, workers=1).stored == PAGES + 1
    ontocrawl.reload(store=store, workers=1)
    assert set(pages) < set(select(store, PROVENANCE))
    assert set(runs) < set(select(store, ASKED))
    assert select(store, "SELECT ?page { ?page oc:answers [] ; oc:hasRecord/book:author 'Jane Austen' }")
