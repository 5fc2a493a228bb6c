"""What the web page needs besides the endpoint: its files, the state of the store, the named queries and the views."""

import asyncio
import time
from functools import partial
from pathlib import Path

from aiohttp import web

from ontocrawl.errors import QueryError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.shape import Field, compile_shapes
from ontocrawl.serve.changes import ChangeLog
from ontocrawl.serve.following import Follower, SharedReader
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.serve.pool import Pool
from ontocrawl.serve.views import write_view
from ontocrawl.store.graph import Row
from ontocrawl.store.query.user_queries import named_queries, prepare

_STATIC = Path(__file__).with_name("static")
_PATIENCE_SECONDS = 10
"""How long ago a page may have asked for the state and still count as open, and how long it has to catch up."""


class WebInterface:
    """The routes of the web page that only read the store."""

    def __init__(self, follower: Follower, pool: Pool, changes: ChangeLog, limits: QueryLimits) -> None:
        self._follower = follower
        self._pool = pool
        self._changes = changes
        self._limits = limits
        self._last_asked = -float("inf")
        self._shown = ""

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/", self._index),
            web.get("/state", self._state),
            web.get("/queries/{name:.+}", self._query),
            web.get("/views/{name}", self._view),
            web.static("/static", _STATIC),
        ]

    async def warm_up(self) -> None:
        """Work out the first view while the user is still opening the browser."""
        if self._is_made() and not self._follower.layout.writer():
            await self._pool.respond(partial(write_view, "items", {}), is_timed=False)

    async def let_page_catch_up(self) -> None:
        """Wait until an open page shows the store as it is now, so that it is not left with half a crawl."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < min(deadline, self._last_asked + _PATIENCE_SECONDS) and self._is_made():
            async with self._follower.latest() as snapshot:
                if snapshot.version == self._shown:
                    return
            await asyncio.sleep(0.1)

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def _state(self, request: web.Request) -> web.Response:
        """The state of the store, with no `version` while it is being made. The page says which one it has `shown`."""
        self._last_asked, self._shown = time.monotonic(), request.query.get("shown", "")
        state = {"store": self._follower.layout.folder.resolve().name, **self._changes.state(request)}
        if self._is_made():
            async with self._follower.latest() as snapshot:
                state |= await self._described(snapshot)
        return web.json_response(state)

    def _is_made(self) -> bool:
        layout = self._follower.layout
        return layout.exists() and layout.read_manifest().generation > 0

    async def _described(self, snapshot: SharedReader) -> Row:
        reader, domain = snapshot.reader, snapshot.reader.domain
        return {
            "ontology": Path(domain.source).name,
            "live": bool(snapshot.writer),
            "queued": reader.manifest.queued,
            "version": snapshot.version,
            "shapes": await asyncio.to_thread(_shapes, domain),
            "prefixes": reader.graph.prefixes,
            "queries": named_queries(reader.graph.queries),
        }

    async def _query(self, request: web.Request) -> web.Response:
        """A named query's text, with the URL's parameters bound. The page runs and shows this very text."""
        async with self._follower.latest() as snapshot:
            graph = snapshot.reader.graph
        if (name := request.match_info["name"]) not in graph.queries:
            raise web.HTTPNotFound(text="There is no such named query.\n")
        try:
            return web.Response(text=prepare(graph, name, {key: request.query.getall(key) for key in request.query}))
        except QueryError as error:
            raise web.HTTPBadRequest(text=f"{error}\n") from error

    async def _view(self, request: web.Request) -> web.Response:
        """Answer a view. Only a user's own query has a time limit, since a first search has an index to build."""
        name, parameters = request.match_info["name"], dict(request.query)
        if name == "answer":
            parameters["allow_service"] = "yes" * self._limits.allow_service
        return await self._pool.respond(partial(write_view, name, parameters), is_timed="query" in parameters)


def _shapes(domain: Domain) -> list[Row]:
    """The columns of each class of record."""
    return [
        {"iri": shape.iri, "name": shape.name, "fields": [*map(_column, shape.fields)]}
        for shape in compile_shapes(domain)
    ]


def _column(field: Field) -> Row:
    label = next((term.text for term in field.terms if term.serves_english), field.name)
    return {"iri": field.iri, "key": field.key, "label": label, "type": field.value_type, "isList": field.is_list}
