import errno
import os
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

import ontocrawl
from ontocrawl.errors import StoreBusyError, StoreError
from ontocrawl.ontology.io.saved import saved_domain
from ontocrawl.store.files import snapshots
from ontocrawl.store.files.folder import locked
from ontocrawl.store.writable import WritableStore, hold
from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response
from tests.commands import ENVIRONMENT, succeed
from tests.stores import save_page, small_store

MARK = "ASK { <urn:a> <urn:b> <urn:c> }"


@pytest.fixture
def folder(tmp_path, tmp_path_factory):
    return shutil.copytree(
        small_store(tmp_path_factory), tmp_path / "store", ignore=shutil.ignore_patterns("snapshots")
    )


@contextmanager
def writing(folder, how=WritableStore.open):
    with hold(folder, create=False) as layout, closing(how(layout, saved_domain(layout.domain(1)))) as store:
        store.add(b"<urn:a> <urn:b> <urn:c> .\n")
        yield store


def leftovers(folder):
    return list((folder / "snapshots").glob("*/"))


def test_another_process_reads_what_the_writer_has_written(folder):
    with writing(folder):
        assert succeed("query", MARK, "--store", folder) == "true\n"
        assert f"being written by process {os.getpid()}" in succeed("status", "--store", folder)
    assert leftovers(folder) == []


def test_a_reload_under_way_shows_the_old_graph_until_it_is_published(folder):
    with writing(folder, WritableStore.draft) as draft:
        before = ontocrawl.Store(folder)
        draft.publish()
        assert ontocrawl.Store(folder).ask(MARK)
    assert not before.ask(MARK)
    assert len(before.query("pages")) == 3


def test_a_reader_hinders_no_writer_and_is_not_disturbed(folder, tmp_path):
    with ontocrawl.Store(folder) as before:
        rows = before.pages()
        next(rows)
        ontocrawl.ingest(save_page(tmp_path, "Lady-Susan"), store=folder, workers=1)
        ontocrawl.reload(store=folder, workers=1)
        assert len(list(rows)) == 2
    assert len(ontocrawl.Store(folder).query("pages")) == 4


def test_the_snapshot_of_a_killed_reader_is_swept_but_not_that_of_a_living_one(folder):
    code = f"import ontocrawl, os; store = ontocrawl.Store({str(folder)!r}); os.kill(os.getpid(), 9)"
    with ontocrawl.Store(folder) as living:
        subprocess.run([sys.executable, "-c", code], env=os.environ | ENVIRONMENT, check=False)
        assert len(leftovers(folder)) == 2
        ontocrawl.Store(folder).close()
        assert len(leftovers(folder)) == 1
        assert len(living.query("pages")) == 3


def test_a_writer_that_does_not_answer_is_named(folder, monkeypatch):
    monkeypatch.setattr(snapshots, "_PATIENCE_SECONDS", 0.05)
    with hold(folder, create=False), locked(folder / "graph-1" / "lock"):
        with pytest.raises(StoreBusyError, match=f"process {os.getpid()}"):
            ontocrawl.Store(folder)
        assert leftovers(folder) == []


def test_without_hard_links_the_store_is_read_in_place_and_writers_keep_off(folder, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    with ontocrawl.Store(folder) as store:
        assert len(store.query("pages")) == 3
        with pytest.raises(StoreBusyError), writing(folder):
            pass


def test_a_damaged_graph_is_one_error_that_names_the_cure(folder):
    (folder / "graph-1" / "oxigraph" / "CURRENT").write_text("nonsense")
    with pytest.raises(StoreError, match="ontocrawl reload"):
        ontocrawl.Store(folder)


def test_status_says_when_the_graph_is_behind_the_archive(folder):
    assert ontocrawl.Store(folder).status().behind == 0
    with closing(Archive(folder / "archive")) as archive:
        archive.append(Response("http://shop.test/late", status=200, body=b"late"))
    assert "behind its archive: 1 " in succeed("status", "--store", folder)
