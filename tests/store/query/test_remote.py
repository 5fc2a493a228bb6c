import pytest

from ontocrawl.api.targets import open_target
from ontocrawl.errors import InputError, ServiceError
from ontocrawl.serve.server import serving
from tests.commands import succeed
from tests.servers import Raw, Reply, serve
from tests.stores import small_store


def test_a_named_query_gives_the_same_answer_from_an_endpoint(tmp_path, tmp_path_factory):
    store = small_store(tmp_path_factory)
    with serving(store, 0) as url:
        remote = succeed("query", "sites", "--endpoint", url + "sparql", cwd=tmp_path)
        with open_target(tmp_path, url + "sparql") as source:
            assert len(list(source.ask("CONSTRUCT WHERE { ?page a oc:Page }"))) == 3
            assert not source.ask("ASK { oc:Page a oc:Page }")
    assert "shop.test" in remote
    assert remote == succeed("query", "sites", "--store", store)


def test_a_foreign_endpoint_is_sent_the_prefixes_in_use(tmp_path):
    answer = '<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head/><boolean>true</boolean></sparql>'
    with serve({"/": Reply(answer, type="application/sparql-results+xml")}) as site:
        with open_target(tmp_path, site.url()) as source:
            assert source.ask("ASK { ?page a oc:Page }")
        assert site.requests[0].query == {
            "query": "PREFIX oc: <https://w3id.org/ontocrawl/ns#> ASK { ?page a oc:Page }"
        }


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Reply("Unknown\nfunction", 400, type="text/plain"), "400 Bad Request. Unknown function"),
        (Reply("Too slow", 503, type="text/plain"), "503 Service Unavailable. Too slow"),
        ("<p>A home page", "answered with text/html"),
        (Reply("{", type="application/json"), "not valid application/json"),
        (Raw(), "No answer from"),
    ],
)
def test_an_endpoints_failure_is_one_clear_error(tmp_path, answer, message):
    with serve({"/": answer}) as site, open_target(tmp_path, site.url()) as source:
        with pytest.raises(ServiceError, match=message):
            source.ask("ASK {}")
        assert len(site.requests) == 1


def test_an_endpoint_must_be_http(tmp_path):
    with open_target(tmp_path, tmp_path.as_uri()) as source, pytest.raises(InputError, match="http or https"):
        source.ask("ASK {}")
