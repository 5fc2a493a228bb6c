"""What the web page needs besides the endpoint: its files, the state of the store, and the named queries."""

import asyncio
from pathlib import Path

from aiohttp import web

from ontocrawl.errors import QueryError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, compile_shapes
from ontocrawl.serve.following import Follower
from ontocrawl.store.graph import Row
from ontocrawl.store.query.targets import local_source, prepare
from ontocrawl.store.query.user_queries import named_queries

_STATIC = Path(__file__).with_name("static")


class WebInterface:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._shapes: tuple[bytes, list[Row]] = (b"", [])

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", self._index),
            web.get("/state", self._state),
            web.get("/queries/{name:.+}", self._query),
            web.static("/static", _STATIC),
        ]

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def _state(self, request: web.Request) -> web.Response:
        async with self._follower.latest() as snapshot:
            domain = snapshot.reader.domain
            if self._shapes[0] != domain.triples:
                self._shapes = domain.triples, await asyncio.to_thread(_shapes, domain)
            state = {
                "store": snapshot.reader.layout.folder.resolve().name,
                "ontology": Path(domain.source).name,
                "live": bool(snapshot.writer),
                "version": str(snapshot.taken),
                "shapes": self._shapes[1],
                "prefixes": domain.prefixes,
                "queries": named_queries(snapshot.reader.graph.queries),
            }
        return web.json_response(state)

    async def _query(self, request: web.Request) -> web.Response:
        """A named query's text, with the URL's parameters bound. The page runs and shows this very text."""
        async with self._follower.latest() as snapshot:
            source = local_source(snapshot.reader)
        if (name := request.match_info["name"]) not in source.queries:
            raise web.HTTPNotFound(text="There is no such named query.\n")
        try:
            return web.Response(text=prepare(source, name, {key: request.query.getall(key) for key in request.query}))
        except QueryError as error:
            raise web.HTTPBadRequest(text=f"{error}\n") from error


def _shapes(domain: Domain) -> list[Row]:
    """The columns of each class of record."""
    return [
        {
            "iri": shape.iri,
            "name": shape.name,
            "fields": [{"iri": field.iri, "label": _label(field), "type": field.value_type} for field in shape.fields],
        }
        for shape in compile_shapes(domain)
    ]


def _label(field: Field) -> str:
    return next((term.text for term in field.terms if term.serves_english), field.name)
