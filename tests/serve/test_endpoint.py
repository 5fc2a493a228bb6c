import http.client
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import rdflib
import requests
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

import ontocrawl
from ontocrawl.errors import InputError
from ontocrawl.serve.limits import MAX_QUERY_BYTES, QueryLimits
from ontocrawl.serve.negotiation import FOR_RESULTS, FOR_TRIPLES, choose
from ontocrawl.serve.server import serving
from tests.commands import start
from tests.servers import serve
from tests.stores import HOSTILE, save_page, small_store

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib", "ignore::DeprecationWarning:SPARQLWrapper")

COUNT = "SELECT (COUNT(*) AS ?n) { ?page a oc:Page }"
TITLES = "CONSTRUCT WHERE { ?page a oc:Page ; dcterms:title ?title }"
EVERY_THREE = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
ONTOLOGY = "https://w3id.org/ontocrawl/ns#ontologyGraph"
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return small_store(tmp_path_factory)


@pytest.fixture(scope="module")
def endpoint(store):
    with serving(store, 0) as url:
        yield url + "sparql"


def get(endpoint, query, headers=None, **parameters):
    return requests.get(endpoint, {"query": query, **parameters}, headers=headers, timeout=60)


def number(response):
    assert response.status_code == 200, response.text
    return int(response.json()["results"]["bindings"][0]["n"]["value"])


def test_get_and_both_forms_of_post(endpoint):
    query = COUNT + " # é" + "x" * 100_000
    assert number(get(endpoint, query)) == 3
    assert number(requests.post(endpoint, {"query": query})) == 3
    assert number(requests.post(endpoint, query.encode(), headers={"Content-Type": "application/sparql-query"})) == 3


def test_dataset_parameters(endpoint):
    assert number(get(endpoint, COUNT, **{"default-graph-uri": ONTOLOGY})) == 0
    graphs = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { oc:Page a owl:Class } }"
    assert number(get(endpoint, graphs, **{"named-graph-uri": ONTOLOGY})) == 1
    assert number(get(endpoint, graphs, **{"named-graph-uri": "urn:other"})) == 0


@pytest.mark.parametrize("media_type", list(FOR_RESULTS)[:4])
def test_rdflib_reads_each_format_of_results(endpoint, media_type):
    response = requests.get(endpoint, {"query": COUNT}, headers={"Accept": media_type}, stream=True)
    assert response.headers["Content-Type"].startswith(media_type)
    assert [str(row[0]) for row in rdflib.query.Result.parse(response.raw, content_type=media_type)] == ["3"]


@pytest.mark.parametrize("media_type", list(FOR_TRIPLES)[:4])
def test_rdflib_reads_each_format_of_graph(endpoint, media_type):
    graph = rdflib.Graph().parse(data=get(endpoint, TITLES, {"Accept": media_type}).content, format=media_type)
    assert rdflib.Literal(HOSTILE) in graph.objects()


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", "application/sparql-results+json"),
        ("*/*, text/csv", "text/csv"),
        ("TEXT/*;q=0.9, text/csv;q=0, */*;q=0.1", "text/tab-separated-values"),
        ("application/sparql-results+xml; charset=utf-8; q=0.5, text/csv;q=0.4", "application/sparql-results+xml"),
        ("image/png, */*;q=0", None),
    ],
)
def test_negotiation(accept, expected):
    choice = choose(accept, FOR_RESULTS)
    assert (choice and choice.media_type) == expected


def test_sparqlwrapper_works_with_its_defaults(endpoint):
    client = SPARQLWrapper(endpoint)
    client.setQuery(COUNT)
    assert client.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "3"
    client.setQuery(TITLES)
    assert len(client.queryAndConvert()) == 6
    client.setQuery("ASK { ?page a oc:Page }")
    client.setReturnFormat(JSON)
    client.setMethod(POST)
    client.setRequestMethod(POSTDIRECTLY)
    assert client.queryAndConvert()["boolean"] is True


@pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset])
def test_rdflibs_store_works_with_its_defaults(endpoint, kind):
    graph = kind(SPARQLStore(endpoint))
    assert [row.n.value for row in graph.query(COUNT)] == [3]
    assert graph.value(rdflib.URIRef("http://shop.test/Emma"), rdflib.DCTERMS.title) == rdflib.Literal("Emma")


def test_the_service_describes_itself(endpoint):
    description = rdflib.Graph().parse(endpoint)
    service = description.value(predicate=SD.endpoint, object=rdflib.URIRef(endpoint))
    assert list(description.objects(service, SD.feature)) == [SD.UnionDefaultGraph]
    assert rdflib.URIRef("http://www.w3.org/ns/formats/Turtle") in description.objects(service, SD.resultFormat)


@pytest.mark.parametrize(
    ("status", "method", "request_parts"),
    [
        (400, "GET", {"params": {"query": "SELECT"}}),
        (400, "GET", {"params": {"query": [COUNT, COUNT]}}),
        (400, "GET", {"params": {"query": COUNT, "default-graph-uri": "not an IRI"}}),
        (400, "GET", {"params": "query=%FF"}),
        (400, "POST", {"data": {"other": "1"}}),
        (400, "POST", {"data": {"query": "DROP ALL"}}),
        (400, "POST", {"data": {"query": "ASK { FILTER(" + "1+" * 100_000 + "1) }"}}),
        (403, "POST", {"data": {"update": "DROP ALL"}}),
        (403, "POST", {"data": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}}),
        (403, "GET", {"params": {"query": COUNT}, "headers": {"Host": "localhost.evil.test"}}),
        (403, "GET", {"params": {"query": COUNT}, "headers": {"Origin": "http://localhost:1"}}),
        (403, "GET", {"params": {"query": COUNT}, "headers": {"Sec-Fetch-Site": "cross-site"}}),
        (405, "PUT", {"data": COUNT}),
        (406, "GET", {"params": {"query": COUNT}, "headers": {"Accept": "image/png"}}),
        (413, "POST", {"data": {"query": "x" * MAX_QUERY_BYTES}}),
        (415, "POST", {"json": {"query": COUNT}}),
    ],
)
def test_each_mistake_has_its_status_and_changes_nothing(endpoint, status, method, request_parts):
    response = requests.request(method, endpoint, **request_parts)
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers
    assert number(get(endpoint, COUNT)) == 3


def test_service_is_refused(endpoint):
    with serve() as site:
        assert get(endpoint, f"ASK {{ SERVICE <{site.url()}> {{}} }}").status_code == 403
        assert site.requests == []


def test_only_the_pages_own_files_are_served(endpoint):
    connection = http.client.HTTPConnection(urlsplit(endpoint).netloc)
    connection.request("GET", "/static/../server.py")
    assert connection.getresponse().status in (403, 404)
    connection.close()


@pytest.mark.parametrize(
    ("policy", "query", "message"),
    [
        (QueryLimits(seconds=1), f"SELECT (COUNT(*) AS ?n) {EVERY_THREE}", "time limit of 1 s"),
        (QueryLimits(megabytes=128), f"SELECT * {EVERY_THREE} ORDER BY ?a", "memory limit of 128 MB"),
        (QueryLimits(megabytes=128), f"SELECT * {EVERY_THREE}", "over the limit of 16 MB"),
    ],
)
def test_a_runaway_query_is_an_error_and_the_server_lives_on(store, policy, query, message):
    with serving(store, 0, policy) as url, ThreadPoolExecutor() as threads:
        runaway = threads.submit(get, url + "sparql", query)
        assert number(get(url + "sparql", COUNT)) == 3
        assert (runaway.result().status_code, message in runaway.result().text) == (503, True)
        assert number(get(url + "sparql", COUNT)) == 3


def test_the_server_follows_a_store_from_before_it_exists(store, tmp_path):
    folder = tmp_path / "store"
    with serving(folder, 0) as url:
        assert get(url + "sparql", COUNT).status_code == 503
        shutil.copytree(store, folder, ignore=shutil.ignore_patterns("snapshots"))
        assert number(get(url + "sparql", COUNT)) == 3
        ontocrawl.ingest(save_page(tmp_path, "Lady-Susan"), store=folder, workers=1)
        assert number(get(url + "sparql", COUNT)) == 4
        assert len(list(folder.glob("snapshots/*/"))) == 1
    assert list(folder.glob("snapshots/*/")) == []


def test_a_port_in_use_is_named(store, endpoint):
    with pytest.raises(InputError, match="is in use"), serving(store, urlsplit(endpoint).port):
        pass


def test_the_command_serves_until_it_is_told_to_stop(store):
    with start("serve", "--store", store, "--port", 0) as process:
        try:
            page, endpoint = (process.stderr.readline().split()[-1] for _ in range(2))
            assert page.startswith(endpoint.replace("sparql", "?token="))
            assert number(get(endpoint, COUNT)) == 3
        finally:
            process.terminate()
        assert process.wait() == 0


def test_a_named_origin_may_query_and_nothing_else(store):
    friend = {"Origin": "https://yasgui.test", "Sec-Fetch-Site": "cross-site"}
    with serving(store, 0, origins=["https://YASGUI.test:443/editor"]) as url:
        for response in (requests.options(url + "sparql", headers=friend), get(url + "sparql", COUNT, friend)):
            assert response.ok and response.headers["Access-Control-Allow-Origin"] == "https://yasgui.test"
        assert requests.get(url + "state", headers=friend).status_code == 403
        assert get(url + "sparql", COUNT, {"Origin": "http://yasgui.test"}).status_code == 403
    for origin in ("*", "null", "yasgui.test", "https://*.test", "file:///editor.html"):
        with pytest.raises(InputError, match="address of one site"), serving(store, 0, origins=[origin]):
            pass
