"""The examples in the pages on crawling, fetching and troubleshooting, with loopback servers as their sites."""

import json
import re
import shlex

import pytest
from typer.main import get_command

import ontocrawl
from ontocrawl.cli.app import app
from ontocrawl.web.problems import TRANSIENT, Problem, StandIn
from tests.commands import select, succeed
from tests.pages import DOCS, blocks
from tests.servers import Reply, serve
from tests.web.render.test_browser import needs_browser, shell

STARTING, KEYWORDS, REFRESHING, COLLECTING = blocks("crawling.md", "sh")
PREFIXES = """@prefix : <http://example.org/go#> . @prefix oc: <https://w3id.org/ontocrawl/ns#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""
POOLS = """<title>Thread pools in Java programming</title><p>An ExecutorService runs tasks on the JVM.
<pre>ExecutorService pool = Executors.newFixedThreadPool(4);\npool.shutdown();</pre>"""


@pytest.fixture
def site():
    with serve({"/": "home"}) as site:
        yield site


def run(block, site, folder):
    lines = re.sub(r"https://(shop|coders)\.example/", site.url(), block).splitlines()
    return [succeed(*shlex.split(line, comments=True)[1:], cwd=folder) for line in lines]


def test_the_commands_that_start_and_refresh_are_valid():
    for line in (STARTING + REFRESHING).splitlines():
        _, name, *arguments = shlex.split(line, comments=True)
        assert get_command(app).commands[name].make_context(name, arguments).params


def test_fetching(site, tmp_path):
    polite, header, _ = blocks("fetching.md", "sh")
    site.routes |= {"/robots.txt": "User-agent: mybot\nDisallow: /private", "/": "<a href=/private>More books</a>"}
    run(polite, site, tmp_path)
    assert site.paths == ["/robots.txt", "/"]
    dropped, explained = run(*blocks("troubleshooting.md", "sh"), site, tmp_path)
    assert site.url("/private") in dropped and "robots.txt forbids it" in explained
    site.routes["/"] = "home"
    (tmp_path / "second").mkdir()
    run(header, site, tmp_path / "second")
    assert site.requests[-1].headers["Authorization"] == "Bearer TOKEN"
    assert not any(b"TOKEN" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_every_problem_is_listed_with_whether_it_is_tried_again():
    text = (DOCS / "troubleshooting.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (`.+?`) \|.*\| (yes|no) \|$", text)
    listed = {name: again for names, again in rows for name in re.findall(r"`(\S+)`", names)}
    assert listed == {problem: "yes" if problem in TRANSIENT else "no" for problem in Problem}
    assert [reason for reason in StandIn if f"`{reason}`" not in text] == []


@needs_browser
def test_rendering(site, tmp_path):
    site.routes["/"] = shell("document.title = 'Built' + ' by script'")
    run(blocks("fetching.md", "sh")[-1].rstrip() + " --no-sandbox", site, tmp_path)
    succeed("reload", cwd=tmp_path)
    titles = select(tmp_path / "ontocrawl-store", "SELECT ?title { [] oc:rendered true ; dcterms:title ?title }")
    assert titles == [("Built by script",)]


def test_keywords(site, tmp_path, monkeypatch):
    hit = {"url": site.url(), "title": "Thread pools", "description": "In Java programming."}
    site.routes["/"] = POOLS
    with serve({"/": json.dumps({"web": {"results": [hit]}})}) as engine:
        for name, value in {"SEARXNG_URL": "", "BRAVE_API_KEY": "BSA-secret", "BRAVE_API_URL": engine.url()}.items():
            monkeypatch.setenv(name, value)
        # The hit is on loopback, which only a seed of the user's own can open.
        printed, _ = run(KEYWORDS.replace("# crawl them", engine.url("/intranet")), site, tmp_path)
    assert printed == site.url() + "\n" and site.paths == ["/robots.txt", "/"]
    assert not any(b"BSA-secret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_collecting(site, tmp_path):
    site.routes["/"] = POOLS
    _, listed = run(COLLECTING, site, tmp_path)
    (saved,) = (tmp_path / "code").iterdir()
    assert saved.name in listed
    programs = "SELECT ?page ?file { ?page oc:hasProgram [ oc:savedAs ?file ; dcterms:subject java:ThreadPool ] }"
    assert select(tmp_path / "ontocrawl-store", programs) == [(site.url(), saved.name)]


@pytest.mark.parametrize(
    ("code", "saved"), [("package main\n\n// Starts a goroutine.\nfunc main() {}\n", 1), ("Go!", 0)]
)
def test_another_language(site, tmp_path, code, saved):
    (tmp_path / "go.ttl").write_text(PREFIXES + blocks("crawling.md", "turtle")[0])
    site.routes["/main.go"] = Reply(code, type="text/plain")
    options = {"ontology": tmp_path / "go.ttl", "download": tmp_path / "code", "delay": 0, "workers": 1}
    assert ontocrawl.run(site.url("/main.go"), store=tmp_path / "store", **options).saved == saved
