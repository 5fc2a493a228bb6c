"""A crawl in several runs, with the copy of the frontier whole, old, damaged or made for other settings."""

import random
import shutil

import pytest

import ontocrawl
from ontocrawl.frontier import checkpoint
from tests.servers import Reply, in_turn, redirect, serve

BOOKISH = "A novel in paperback and hardcover, with its author, publisher and ISBN."


def page(seen):
    number = int(seen.path.strip("/") or 0)
    children = [child for child in range(3 * number + 1, 3 * number + 4) if child < 16]
    items = "".join(f"<li><a href=/{child}>{'Novels' if child % 2 else 'Weather'}</a>" for child in children)
    return f"<title>Page {number}</title><p>{BOOKISH if number % 2 else 'Rain.'}<ul>{items}</ul>"


def fetched(site):
    return [path for path in site.paths if path != "/robots.txt"]


@pytest.fixture
def site():
    with serve({"/robots.txt": "", "*": page}) as site:
        yield site


def crawl(site, store, **settings):
    ontocrawl.run([site.url("/")], store=store, delay=0, workers=1, **settings)


def copy_in(store):
    (path,) = store.glob("graph-*/frontier")
    return path


def test_two_runs_fetch_what_one_does_in_the_same_order(site, tmp_path):
    crawl(site, tmp_path / "whole")
    whole = fetched(site)
    crawl(site, tmp_path / "parts", max_pages=6)
    crawl(site, tmp_path / "parts")
    assert whole[:3] == ["/", "/1", "/5"]
    assert fetched(site) == whole * 2


@pytest.mark.parametrize("fate", ["old", "damaged"])
def test_the_graph_makes_up_for_a_copy_that_is(fate, site, tmp_path):
    crawl(site, tmp_path, max_pages=2)
    old = copy_in(tmp_path).read_bytes()
    crawl(site, tmp_path, max_pages=6)
    copy_in(tmp_path).write_bytes(old if fate == "old" else copy_in(tmp_path).read_bytes().replace(b"/1", b"/x"))
    crawl(site, tmp_path)
    assert sorted(fetched(site)) == sorted(["/", *(f"/{number}" for number in range(1, 16))])


def test_a_greater_depth_goes_on_from_links_that_were_out_of_reach(site, tmp_path):
    crawl(site, tmp_path, max_depth=0)
    crawl(site, tmp_path, max_depth=2)
    assert len(fetched(site)) == len(set(fetched(site))) == 13


def test_a_busy_page_is_left_for_the_next_run(tmp_path):
    routes = {
        "/robots.txt": "",
        "/": "<a href=/busy>Novels</a><a href=/moved>Rain</a>",
        "/busy": in_turn(Reply("", 503), "Open again"),
        "/moved": redirect("/here"),
        "/here": "Arrived",
    }
    with serve(routes) as site:
        crawl(site, tmp_path, max_pages=2, retries=0)
        crawl(site, tmp_path)
    assert sorted(fetched(site)) == ["/", "/busy", "/busy", "/here", "/moved"]


def test_a_copy_that_knows_of_pages_which_the_store_lost_is_ignored(site, tmp_path):
    crawl(site, tmp_path / "early", max_pages=2)
    shutil.copytree(tmp_path / "early", tmp_path / "late")
    crawl(site, tmp_path / "late", max_pages=6)
    shutil.copy(copy_in(tmp_path / "late"), copy_in(tmp_path / "early"))
    before = len(fetched(site))
    crawl(site, tmp_path / "early")
    assert len(fetched(site)) - before == 14


@pytest.mark.parametrize("seed", range(3))
def test_a_log_of_changes_that_breaks_off_anywhere_loses_no_page(seed, site, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:  # As in a run that is killed.
        patch.setattr(checkpoint, "_SECONDS", 0)
        patch.setattr(checkpoint.FrontierCheckpoint, "finish", lambda self, position: None)
        crawl(site, tmp_path, max_pages=8)
    log = copy_in(tmp_path).read_bytes()
    assert log.count(b"end") > 8
    copy_in(tmp_path).write_bytes(log[: random.Random(seed).randrange(len(log) // 4, len(log))])
    crawl(site, tmp_path)
    assert sorted(fetched(site)) == sorted(["/", *(f"/{number}" for number in range(1, 16))])
