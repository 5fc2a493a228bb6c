"""A crawl in several runs, with the copy of the frontier whole, old, damaged or made for other settings."""

import gzip
import os
import pickle
import shutil

import pytest

import ontocrawl
from tests.commands import succeed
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
    copy_in(tmp_path).write_bytes(old if fate == "old" else old[:-40] + bytes(20) + old[-20:])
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


def test_a_copy_cannot_run_code(site, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    crawl(site, tmp_path / "store", max_pages=2)
    path = copy_in(tmp_path / "store")
    heading = gzip.decompress(path.read_bytes()).partition(b"\n")[0]
    path.write_bytes(gzip.compress(heading + b"\n" + pickle.dumps(Trap())))
    crawl(site, tmp_path / "store")
    assert (len(fetched(site)), (tmp_path / "ran").exists()) == (16, False)


def test_dropped_urls_are_listed_once_with_their_reasons(tmp_path):
    home = "<a href=/logout>x</a><a href=/a rel=nofollow>a</a><a href=/b>b</a><a href=/c>c</a><a href=/private>d</a>"
    with serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/": home, "*": "Rain"}) as site:
        crawl(site, tmp_path, max_pages=1)
        crawl(site, tmp_path, exclude=["/b"])
    listed = succeed("query", "dropped-urls", "--store", tmp_path, "--format", "csv").split()[1:]
    reasons = {"/logout": "acting-link", "/b": "excluded", "/a": "nofollow", "/private": "robots"}
    assert listed == [f"{reason},{site.url(path)}" for path, reason in reasons.items()]
    assert (tmp_path / "journal.nt").read_text().count("/logout") == 1
