"""The query operation of the SPARQL 1.1 Protocol (https://www.w3.org/TR/sparql11-protocol/)."""

import io
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qs

import pyoxigraph as ox
from aiohttp import web

from ontocrawl.serve.answering import HttpAnswer, write_answer
from ontocrawl.serve.following import Follower
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.serve.negotiation import FOR_TRIPLES, choose
from ontocrawl.serve.pool import Pool, response
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.formats import RDF_FORMATS, RESULT_FORMATS, write_results
from ontocrawl.store.query.user_queries import UserQuery

Parameters = dict[str, list[str]]

_READ_ONLY = "This endpoint is read-only: the graph follows from the archive.\n"
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""What rdflib's Dataset sends when it means the endpoint's own default graph."""


class Endpoint:
    """Answers requests to /sparql."""

    def __init__(self, follower: Follower, pool: Pool, limits: QueryLimits) -> None:
        self._follower = follower
        self._pool = pool
        self._limits = limits

    async def handle(self, request: web.Request) -> web.Response:
        parameters = await _parameters(request)
        accept = ",".join(request.headers.getall("Accept", ()))
        if request.method != "POST" and not parameters:
            return await self._describe(request, accept)
        return await self._pool.respond(partial(write_answer, self._question(parameters), accept))

    def _question(self, parameters: Parameters) -> UserQuery:
        if "update" in parameters:
            raise web.HTTPForbidden(text=_READ_ONLY)
        if len(queries := parameters.get("query", [])) != 1:
            raise web.HTTPBadRequest(text=f"Send exactly one query, not {len(queries)}.\n")
        default = [name for name in parameters.get("default-graph-uri", []) if name not in ("", _RDFLIB_DEFAULT)]
        named = [name for name in parameters.get("named-graph-uri", []) if name]
        return UserQuery(queries[0], self._limits.allow_service, default, named)

    async def _describe(self, request: web.Request, accept: str) -> web.Response:
        if accept.startswith("text/html"):
            raise web.HTTPSeeOther("/#/sparql")
        if not (choice := choose(accept, FOR_TRIPLES)):
            raise web.HTTPNotAcceptable(text=f"The service description comes as {', '.join(FOR_TRIPLES)}.\n")
        async with self._follower.latest() as snapshot:
            nothing = Graph(ox.Store(), {}, snapshot.reader.graph.queries)
        description = nothing.construct(
            "serve/description",
            endpoint=ox.NamedNode(str(request.url)),
            format=[ox.NamedNode(each.iri) for kind in (RESULT_FORMATS, RDF_FORMATS) for each in kind.values()],
            federated=ox.Literal(self._limits.allow_service),
        )
        out = io.BytesIO()
        write_results(description, choice.format, out, {"sd": "http://www.w3.org/ns/sparql-service-description#"})
        return response(HttpAnswer(HTTPStatus.OK, out.getvalue(), choice.media_type))


async def _parameters(request: web.Request) -> Parameters:
    """Those of the URL and of the body. The protocol has all text in UTF-8."""
    try:
        encoded, direct = request.rel_url.raw_query_string, []
        if request.method == "POST":
            if request.content_type == "application/x-www-form-urlencoded":
                encoded += "&" + (await request.read()).decode()
            elif request.content_type == "application/sparql-query":
                direct = [(await request.read()).decode("utf-8-sig")]
            elif request.content_type == "application/sparql-update":
                raise web.HTTPForbidden(text=_READ_ONLY)
            else:
                raise web.HTTPUnsupportedMediaType(
                    text="POST a query as application/sparql-query or application/x-www-form-urlencoded.\n"
                )
        parameters = parse_qs(encoded, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise web.HTTPBadRequest(text="The request is not in UTF-8.\n") from None
    return parameters | {"query": parameters.get("query", []) + direct} if direct else parameters
