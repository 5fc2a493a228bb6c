"""The routes that change the store. They need the token, run one at a time in a child process, and can be undone."""

import asyncio
import inspect
import json
import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from ontocrawl.children import Child, Parent
from ontocrawl.errors import OntocrawlError, StoreBusyError
from ontocrawl.pipeline.progress import Progress

Action = Callable[..., "ActionResult"]
"""Takes the store's folder, a `Progress`, and what the page sent as keywords. It is pickled."""

_REPORT_SECONDS = 0.3


@dataclass(frozen=True)
class ActionResult:
    """What an action did, and the action that undoes it."""

    summary: str
    undo: Action | None = None
    notes: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    """What the page shows of it: `corrections`, or the `items` of an answer."""


class ChangeLog:
    """Runs the actions of whoever has the token, and remembers their outcomes for as long as the server runs."""

    def __init__(self, folder: Path, actions: Mapping[str, Action]) -> None:
        self.token = secrets.token_urlsafe(24)
        self._folder = folder
        self.actions = actions
        self._outcomes: list[ActionResult] = []
        self._undone: set[int] = set()
        self._running: asyncio.Task[ActionResult] | None = None
        self._activity = ""

    def routes(self) -> list[web.AbstractRouteDef]:
        return [
            web.get("/changes", self._list),
            web.post(r"/changes/{number:\d{1,9}}/undo", self._undo),
            web.post("/changes/{action}", self._act),
        ]

    def state(self, request: web.Request) -> dict[str, object]:
        return {
            "mayChange": self._is_permitted(request),
            "changes": len(self._outcomes) + len(self._undone),
            "working": self._activity if self._running and not self._running.done() else None,
        }

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.gather(self._running, return_exceptions=True)

    async def _list(self, request: web.Request) -> web.Response:
        return _json([self._described(number) for number in range(len(self._outcomes), 0, -1)])

    async def _act(self, request: web.Request) -> web.Response:
        self._check(request)
        if not (action := self.actions.get(request.match_info["action"])):
            raise web.HTTPNotFound(text="There is no such action.\n")
        try:
            values = await request.json()
            inspect.signature(action).bind(self._folder, None, **values)
        except (ValueError, TypeError, RecursionError) as error:
            raise web.HTTPBadRequest(text=f"Send the action's values as a JSON object: {error}.\n") from None
        await self._run(partial(action, **values), self._outcomes.append)
        return _json(self._described(len(self._outcomes)))

    async def _undo(self, request: web.Request) -> web.Response:
        self._check(request)
        number = int(request.match_info["number"])
        undo = self._outcomes[number - 1].undo if 0 < number <= len(self._outcomes) else None
        if not undo or number in self._undone:
            raise web.HTTPConflict(text="There is no such change to undo.\n")
        outcome = await self._run(undo, lambda outcome: self._undone.add(number))
        return _json({"summary": outcome.summary, "notes": outcome.notes})

    def _described(self, number: int) -> dict[str, object]:
        outcome, is_undone = self._outcomes[number - 1], number in self._undone
        state = {"number": number, "undone": is_undone, "canUndo": bool(outcome.undo) and not is_undone}
        return {**state, "summary": outcome.summary, "notes": outcome.notes, **outcome.details}

    def _is_permitted(self, request: web.Request) -> bool:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        return bool(self.actions) and secrets.compare_digest(given, f"Bearer {self.token}".encode())

    def _check(self, request: web.Request) -> None:
        if not self._is_permitted(request):
            raise web.HTTPForbidden(text="To make changes, open the address that `ontocrawl serve` printed.\n")

    async def _run(self, action: Action, keep: Callable[[ActionResult], None]) -> ActionResult:
        """Run an action, and pass its outcome to `keep`. It goes on if the page is closed."""
        if self._running and not self._running.done():
            raise web.HTTPConflict(text="Another change is being made. Try again when it is done.\n")
        self._activity = "Starting"
        self._running = asyncio.create_task(self._in_child(action, keep))
        return await asyncio.shield(self._running)

    async def _in_child(self, action: Action, keep: Callable[[ActionResult], None]) -> ActionResult:
        child = await Child.start(take_action)
        try:
            child.send((action, self._folder))
            while isinstance(message := await child.receive(), str):
                self._activity = message
        except EOFError:
            raise web.HTTPInternalServerError(text="The change failed. The server's terminal says why.\n") from None
        finally:
            await asyncio.shield(child.stop())
        if isinstance(message, StoreBusyError):
            raise web.HTTPConflict(text="Another command is writing the store. Try again when it has ended.\n")
        if not isinstance(message, ActionResult):
            raise web.HTTPBadRequest(text=f"{message}\n")
        keep(message)
        return message


def take_action(parent: Parent) -> None:
    """Run one action in the child, which says what it is doing until it can send the outcome or the error."""
    action, folder = parent.receive()
    progress, sending = Progress(), threading.Lock()

    def report() -> None:
        while True:
            time.sleep(_REPORT_SECONDS)
            with sending:
                parent.send(progress.activity)

    threading.Thread(target=report, daemon=True).start()
    try:
        result = action(folder, progress)
    except OntocrawlError as error:
        result = error
    with sending:
        parent.send(result)


def _json(value: object) -> web.Response:
    return web.json_response(value, dumps=partial(json.dumps, default=float))
