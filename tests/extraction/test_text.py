import random
from functools import cache
from math import sqrt

import pyoxigraph as ox
import pytest

from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.weights import number
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph
from ontocrawl.web.messages import Response

FILLER = "The weather turned cold that week and the roads were closed. "
REVIEW = "This novel is the author's best book. The publisher has a paperback edition with a new ISBN."


@cache
def analyser(name):
    return Analyser(load_domain(name))


def response(html, name="page", status=200, media_type="text/html; charset=utf-8"):
    return Response(f"http://site.test/{name}", status, (("Content-Type", media_type),), html.encode())


def judged(html, ontology="books", **options):
    return analyser(ontology).analyse(Batch([response(html, **options)])).outcomes[0]


def graph_of(*responses, ontology="books"):
    domain = load_domain(ontology)
    graph = Graph(ox.Store(), domain.prefixes, domain.queries)
    graph.write(domain.triples + analyser(ontology).analyse(Batch(responses)).ntriples)
    return graph


def rows(graph, query):
    return [[term.value for term in row] for row in graph.store.query(query, prefixes=graph.prefixes)]


def test_a_page_about_the_domain_is_relevant_and_one_that_names_it_in_passing_is_not():
    assert judged(f"<p>{REVIEW}<p>{FILLER * 5}").relevant
    assert not judged(f"<p>{FILLER * 100}<p>{REVIEW}").relevant


def test_relevance_is_the_cosine():
    domain = load_domain("books")
    graph = graph_of(response("<p>library library"))
    strength = 2 * (1 + number(domain, OC.openingBonus))
    strength /= strength + number(domain, OC.halfCount) + 2 * number(domain, OC.halfDensity)
    weight = domain.concepts["https://w3id.org/ontocrawl/books#Library"].weight
    length = sqrt(number(domain, OC.greatestDomainSize) * (strength**2 + number(domain, OC.otherWordsSize)))
    ((relevance,),) = rows(graph, "SELECT ?r { ?page oc:relevance ?r }")
    assert float(relevance) == pytest.approx(weight * strength / length, abs=0.001)


@pytest.mark.parametrize(
    "wrapper",
    ["<nav>{}</nav>", "<div class='SiteFooter'>{}</div>", "<script>{}</script>", "<select><option>{}</select>"],
)
def test_boilerplate_does_not_count(wrapper):
    assert judged(f"<body>{wrapper.format(REVIEW)}<p>{FILLER * 3}").relevance == 0


def test_a_wrapper_with_a_misleading_name_keeps_its_content():
    assert judged(f"<div class='has-sidebar'><h1>Review</h1>{REVIEW}</div><p>{FILLER * 3}").relevant
    assert judged(f"<div id='below-menu'>{REVIEW}</div>").relevant


def test_neighbouring_cells_do_not_run_together():
    graph = graph_of(response("<table><tr><td>book<td>book<td>novel"))
    found = rows(graph, "SELECT ?c ?n { ?page oc:mentions [ oc:counts ?c ; oc:count ?n ] } ORDER BY ?c")
    assert [(concept.partition("#")[2], count) for concept, count in found] == [("Book", "2"), ("Novel", "1")]


def test_every_page_has_one_score_and_one_verdict():
    pages = [
        response(REVIEW, "gone", status=404),
        response("%PDF", "paper", media_type="application/pdf"),
        response("", "empty"),
        response("<frameset><frame src=a></frameset>", "frames"),
        response(REVIEW, "plain", media_type="text/plain"),
    ]
    found = rows(graph_of(*pages), "SELECT ?page ?yes { ?page oc:relevance ?r ; oc:relevant ?yes } ORDER BY ?page")
    assert [verdict for _, verdict in found] == ["false"] * 4 + ["true"]


def test_java_is_the_language_not_the_island_or_the_coffee():
    code = "Java tutorial. import java.util.ArrayList; public class Shelf { public static void main(String[] args) {} }"
    island = "Java is an island of Indonesia. Central Java and East Java grow coffee, and most of Java is farmed. "
    assert judged(f"<pre>{code}</pre>", "java").relevant
    assert not judged(f"<title>Java</title><p>{island * 20}", "java").relevant


def test_the_users_assertion_overrules_the_verdict(tmp_path):
    mine = tmp_path / "mine.ttl"
    mine.write_text("""@prefix oc: <https://w3id.org/ontocrawl/ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        <http://example.org/mine> a owl:Ontology ; owl:imports <https://w3id.org/ontocrawl/books> .
        <http://site.test/review> oc:relevant false . <http://site.test/weather> oc:relevant true .""")
    pages = [response(REVIEW, "review"), response(FILLER, "weather")]
    assert [outcome.relevant for outcome in analyser(mine).analyse(Batch(pages)).outcomes] == [False, True]
    verdicts = rows(graph_of(*pages, ontology=mine), "SELECT ?yes { ?page oc:relevant ?yes } ORDER BY ?page")
    assert verdicts == [["false"], ["true"]]


def test_near_duplicates_have_the_same_original_in_any_order():
    def article(seed):
        chosen = random.Random(seed)
        return "".join(f"Sentence {chosen.random()} of the story. " for _ in range(120))

    pages = [
        response(f"<title>Story</title><p>{article(1)}<p>Read 17 times", "story?from=home"),
        response(f"<title>Story</title><nav>Home</nav><p>{article(1)}<p>Read 18 times", "story"),
        response(f"<title>Print view</title><p>{article(1)}", "print/story"),
        response(f"<title>Story</title><p>{article(2)}<p>Read 17 times", "sequel"),
    ]
    for order in (pages, pages[::-1]):
        assert [(row["page"], row["original"]) for row in graph_of(*order).select("duplicates")] == [
            ("http://site.test/print/story", "http://site.test/story"),
            ("http://site.test/story?from=home", "http://site.test/story"),
        ]
