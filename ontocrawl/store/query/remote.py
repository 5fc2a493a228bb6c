"""Asking a SPARQL endpoint."""

import warnings
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPSHandler, OpenerDirector, ProxyHandler, build_opener

import pyoxigraph as ox

from ontocrawl import network
from ontocrawl.errors import InputError, ServiceError
from ontocrawl.settings import Settings
from ontocrawl.store.graph import Results
from ontocrawl.store.query.user_queries import UserQuery

_ACCEPT = (
    "application/sparql-results+json, text/turtle, application/sparql-results+xml;q=0.8, application/rdf+xml;q=0.8"
)
_RDF_TYPES = ("text/turtle", "application/n-triples", "application/rdf+xml")
_LONGEST_GET = 600
"""Characters of a query. Encoded, that stays within any server's limit for a URL."""
_SILENCE_SECONDS = 300
_EXCERPT = 300


def ask_endpoint(url: str, question: UserQuery, prefixes: dict[str, str]) -> Results:
    question.vet(prefixes)
    # On the first line, so that the line numbers in the endpoint's errors are the user's.
    used = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items() if f"{name}:" in question.text)
    media_type, body = _fetch(url, used + question.text)
    try:
        return _parse(media_type, body, url)
    except (SyntaxError, ValueError) as error:
        raise ServiceError(f"The answer from {url} is not valid {media_type}: {error}.") from error


def _fetch(url: str, text: str) -> tuple[str, bytes]:
    from SPARQLWrapper import GET, POST, SPARQLWrapper

    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"--endpoint takes an http or https URL, such as http://127.0.0.1:7878/sparql, not {url}.")
    if "@" in url.split("/")[2]:
        raise InputError("--endpoint takes no user name or password. Reach such an endpoint through a local proxy.")
    client = SPARQLWrapper(url, agent=Settings.user_agent.partition(" ")[0])
    with warnings.catch_warnings(action="ignore"):  # It guesses the kind of query, and warns when it cannot.
        client.setQuery(text)
    client.queryType = "SELECT"  # Only to keep a wrong guess from being sent as an update.
    client.setOnlyConneg(True)
    client.addCustomHttpHeader("Accept", _ACCEPT)
    try:
        client.setMethod(POST if len(text) > _LONGEST_GET or urlsplit(url).query else GET)
        # SPARQLWrapper's own sending takes no certificates or proxy, and mangles the body of a refusal.
        with _opener(url).open(client._createRequest(), timeout=_SILENCE_SECONDS) as response:
            return response.headers.get_content_type(), response.read()
    except HTTPError as error:
        raise ServiceError(f"{url} answered {_refusal(error)}") from error
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise ServiceError(f"No answer from {url}: {reason}. Is the endpoint running?") from error


def _opener(url: str) -> OpenerDirector:
    proxy = network.proxy_for(url)
    proxies = {urlsplit(url).scheme: proxy} if proxy else {}
    return build_opener(HTTPSHandler(context=network.tls_context()), ProxyHandler(proxies))


def _refusal(error: HTTPError) -> str:
    if error.code in (404, 405):
        said = "Does the URL lack /sparql?"
    else:
        said = "" if "html" in error.headers.get_content_type() else error.read(_EXCERPT).decode(errors="replace")
    return " ".join(f"{error.code} {error.reason}. {said}".split())


def _parse(media_type: str, body: bytes, url: str) -> Results:
    if media_type in _RDF_TYPES:
        store = ox.Store()
        store.load(body, ox.RdfFormat.from_media_type(media_type), base_iri=url)
        return store.query("CONSTRUCT WHERE { ?s ?p ?o }")
    if media_type.endswith(("json", "xml")) and (results := ox.QueryResultsFormat.from_media_type(media_type)):
        return ox.parse_query_results(body, results)
    raise ServiceError(f"{url} answered with {media_type}, not SPARQL results. Does the URL lack /sparql?")
