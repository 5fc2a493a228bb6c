"""Asking a SPARQL endpoint."""

import warnings
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

import pyoxigraph as ox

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
    from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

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
    client.setTimeout(_SILENCE_SECONDS)
    try:
        client.setMethod(POST if len(text) > _LONGEST_GET or urlsplit(url).query else GET)
        with client.query().response as response:
            return response.headers.get_content_type(), response.read()
    except (SPARQLWrapperException, HTTPError) as error:
        raise ServiceError(f"{url} answered {_refusal(error)}") from error
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise ServiceError(f"No answer from {url}: {reason}. Is the endpoint running?") from error


def _refusal(error: Exception) -> str:
    """For some statuses SPARQLWrapper reads the body itself, and keeps only its repr."""
    http = error if isinstance(error, HTTPError) else error.__context__
    assert isinstance(http, HTTPError)
    body = http.read(_EXCERPT).decode(errors="replace") or str(error).partition("Response:\nb")[2][1:-1]
    said = (
        " ".join(body.replace("\\n", " ").split())[:_EXCERPT] if "html" not in http.headers.get_content_type() else ""
    )
    return f"{http.code} {http.reason}. {'Does the URL lack /sparql?' if http.code in (404, 405) else said}".strip()


def _parse(media_type: str, body: bytes, url: str) -> Results:
    if media_type in _RDF_TYPES:
        store = ox.Store()
        store.load(body, ox.RdfFormat.from_media_type(media_type), base_iri=url)
        return store.query("CONSTRUCT WHERE { ?s ?p ?o }")
    if media_type.endswith(("json", "xml")) and (results := ox.QueryResultsFormat.from_media_type(media_type)):
        return ox.parse_query_results(body, results)
    raise ServiceError(f"{url} answered with {media_type}, not SPARQL results. Does the URL lack /sparql?")
