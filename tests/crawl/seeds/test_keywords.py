import json
from functools import cache

import pytest

from ontocrawl.crawl.seeds.keywords import find_seeds
from ontocrawl.errors import CrawlError, InputError
from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.progress import Progress
from ontocrawl.web.engines.searxng import Searxng
from tests import commands
from tests.servers import Reply, serve

domain = cache(load_domain)
HITS = [
    ("http://java.test/pools/?utm_source=x", "Thread pools", "How a Java thread is reused by a thread pool."),
    ("https://www.java.test/pools", "Thread pools", "The same page, spelled another way."),
    ("http://mirror.test/1", "Thread pools", "How a Java thread is reused by a thread pool."),
    ("http://sewing.test/", "Thread pool", "A pool of embroidery thread in forty colours."),
    ("http://python.test/", "ThreadPoolExecutor", "A thread pool in Python, much as in Java."),
    ("http://island.test/", "Java", "A villa with a pool in Central Java, Indonesia."),
    ("magnet:?xt=1", "Java programming", "A thread pool for the JVM."),
    ("http://jdk.test/", "Executors", "Factory methods in java.util.concurrent."),
]


def results(hits):
    return json.dumps({"results": [dict(zip(("url", "title", "content"), hit, strict=True)) for hit in hits]})


@pytest.fixture
def engine():
    with serve({"/search": lambda seen: results(HITS if seen.query["pageno"] == "1" else [])}) as site:
        yield site


def search(engine, *keywords, ontology="java", **options):
    notes = []
    progress = Progress(notify=notes.append)
    seeds = find_seeds(keywords, domain(ontology), progress, engine=Searxng(engine.url()), **options)
    return seeds, " ".join(notes)


def queries(engine):
    return list(dict.fromkeys(seen.query["q"] for seen in engine.requests))


def test_keywords_are_expanded_and_only_distinct_hits_on_topic_are_kept(engine):
    seeds, notes = search(engine, "thread pools")
    assert seeds == ["http://java.test/pools/", "http://jdk.test/"]
    synonyms = "thread pools", "ExecutorService", "ForkJoinPool"
    assert queries(engine) == [f"{words} Java programming" for words in synonyms]
    assert all(word in notes for word in ("ThreadPool", "duplicate", "off-topic", "not-a-web-url"))


@pytest.mark.parametrize(("keywords", "query"), [("java", "java programming"), ("Java tutorial", "Java tutorial")])
def test_the_subject_is_not_said_twice(engine, keywords, query):
    search(engine, keywords, limit=1)
    assert [seen.query["q"] for seen in engine.requests] == [query]


def test_each_phrase_is_a_search_and_gets_its_share(engine):
    engine.routes["/search"] = lambda seen: results(
        (f"http://{seen.query['q'].split()[0]}.test/{n}", "A paperback novel", "") for n in range(9)
    )
    seeds, notes = search(engine, "austen, dickens", "austen", ontology="books", limit=3)
    assert seeds == ["http://austen.test/0", "http://dickens.test/0", "http://austen.test/1"]
    assert queries(engine) == ["austen book", "dickens book"] and "not in the ontology" in notes


def test_a_misspelling_gets_a_suggestion(engine):
    assert "Did you mean 'thread pool'?" in search(engine, "thred pool")[1]


@pytest.mark.parametrize("keywords", ["Java coffee", "", " , ", "?!", "word " * 100])
def test_unusable_keywords_cost_no_search(engine, keywords):
    with pytest.raises(InputError):
        search(engine, keywords)
    assert engine.requests == []


@pytest.mark.parametrize(("hits", "message", "pages"), [([], "found nothing", 1), (HITS[3:4], "3 off-topic", 3)])
def test_finding_no_seed_is_an_error_that_says_why(engine, hits, message, pages):
    engine.routes["/search"] = results(hits)
    with pytest.raises(CrawlError, match=message):
        search(engine, "sewing")
    assert len(engine.requests) == pages


def test_no_hits_beside_a_failed_engine_is_no_outage(engine):
    hits = {"thread pool Java programming": []}
    engine.routes["/search"] = lambda seen: json.dumps(
        json.loads(results(hits.get(seen.query["q"], HITS))) | {"unresponsive_engines": [["bing", "CAPTCHA"]]}
    )
    seeds, notes = search(engine, "thread pool")
    assert len(seeds) == 2 and "no answer from bing (CAPTCHA)" in notes


def test_seeds_found_before_a_failure_are_kept(engine):
    engine.routes["/search"] = lambda seen: results(HITS) if len(engine.requests) == 1 else Reply(status=429)
    seeds, notes = search(engine, "thread pool")
    assert len(seeds) == 2 and "429" in notes


def test_the_command_prints_only_urls_and_makes_no_store(engine, monkeypatch, tmp_path):
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    monkeypatch.setenv("SEARXNG_URL", "")
    assert "SEARXNG_URL" in commands.fail("seeds", "novels", cwd=tmp_path)
    monkeypatch.setenv("SEARXNG_URL", engine.url())
    printed = commands.succeed("seeds", "thread", "pool", "--ontology", "java", cwd=tmp_path)
    assert printed == "http://java.test/pools/\nhttp://jdk.test/\n"
    assert not any(tmp_path.iterdir())
