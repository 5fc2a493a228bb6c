"""The examples in docs/fetching.md and docs/keywords.md, with loopback servers in place of the sites they name."""

import json
import re
import shlex
from pathlib import Path

import pytest

import ontocrawl
from ontocrawl.web.problems import TRANSIENT, Problem
from tests.commands import select, succeed
from tests.servers import Reply
from tests.web.render.test_browser import needs_browser, shell

DOCS = Path(__file__).parents[2] / "docs"
POOLS = """<title>Thread pools in Java programming</title><p>An ExecutorService runs tasks on the JVM.
<pre>ExecutorService pool = Executors.newFixedThreadPool(4);\npool.shutdown();</pre>"""


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


def run(block, site, folder):
    lines = re.sub(r"https://(shop|coders)\.example/", site.url(), block).splitlines()
    return [succeed(*shlex.split(line)[1:], cwd=folder) for line in lines]


def test_fetching(site, tmp_path):
    polite, header, skips, _ = blocks("fetching.md", "sh")
    site.routes |= {"/robots.txt": "User-agent: mybot\nDisallow: /private", "/": "<a href=/private>More books</a>"}
    run(polite, site, tmp_path)
    assert site.paths == ["/robots.txt", "/"]
    assert "robots.txt forbids it" in run(skips, site, tmp_path)[0]
    site.routes["/"] = "home"
    (tmp_path / "second").mkdir()
    run(header, site, tmp_path / "second")
    assert site.requests[-1].headers["Authorization"] == "Bearer TOKEN"
    assert not any(b"TOKEN" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_every_problem_is_listed_with_whether_it_is_tried_again():
    listed = re.findall(r"(?m)^\| `(\S+)` \|.*\| (yes|no) \|$", (DOCS / "fetching.md").read_text(encoding="utf-8"))
    assert dict(listed) == {problem: "yes" if problem in TRANSIENT else "no" for problem in Problem}


@needs_browser
def test_rendering(site, tmp_path):
    site.routes["/"] = shell("document.title = 'Built' + ' by script'")
    run(blocks("fetching.md", "sh")[-1].rstrip() + " --no-sandbox", site, tmp_path)
    succeed("reload", cwd=tmp_path)
    titles = select(tmp_path / "ontocrawl-store", "SELECT ?title { [] oc:rendered true ; dcterms:title ?title }")
    assert titles == [("Built by script",)]


def test_keywords(site, other, tmp_path, monkeypatch):
    hit = {"url": site.url(), "title": "Thread pools", "description": "In Java programming."}
    other.routes["/"] = json.dumps({"web": {"results": [hit]}})
    site.routes["/"] = POOLS
    for name, value in {"SEARXNG_URL": "", "BRAVE_API_KEY": "BSA-secret", "BRAVE_API_URL": other.url()}.items():
        monkeypatch.setenv(name, value)
    # The hit is on loopback, which only a seed of the user's own can open.
    printed, _ = run(blocks("keywords.md", "sh")[0].rstrip() + " " + other.url("/intranet"), site, tmp_path)
    assert printed == site.url() + "\n" and site.paths == ["/robots.txt", "/"]
    assert not any(b"BSA-secret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_collecting(site, tmp_path):
    site.routes["/"] = POOLS
    _, listed = run(blocks("keywords.md", "sh")[1], site, tmp_path)
    (saved,) = (tmp_path / "code").iterdir()
    assert saved.name in listed
    assert select(tmp_path / "ontocrawl-store", blocks("keywords.md", "sparql")[0]) == [(site.url(), saved.name)]


@pytest.mark.parametrize(
    ("code", "saved"), [("package main\n\n// Starts a goroutine.\nfunc main() {}\n", 1), ("Go!", 0)]
)
def test_another_language(site, tmp_path, code, saved):
    (tmp_path / "go.ttl").write_text(blocks("keywords.md", "turtle")[0])
    site.routes["/main.go"] = Reply(code, type="text/plain")
    options = {"ontology": tmp_path / "go.ttl", "download": tmp_path / "code", "delay": 0, "workers": 1}
    assert ontocrawl.run(site.url("/main.go"), store=tmp_path / "store", **options).saved == saved
