"""The child process that reads the store. Oxigraph cannot be interrupted, so a limit is enforced by ending it."""

import io
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from ontocrawl.children import Parent
from ontocrawl.errors import InputError, OntocrawlError, QueryError
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.serve.negotiation import FOR_RESULTS, FOR_TRIPLES, choose
from ontocrawl.serve.snapshot import OpenSnapshot
from ontocrawl.store.query.formats import write_results
from ontocrawl.store.query.user_queries import ServiceRefusedError, UserQuery, evaluating

Task = Callable[[OpenSnapshot, IO[bytes]], str]
"""Writes an answer, and gives its media type. It is pickled, so it is a function of a module or a partial of one."""


@dataclass(frozen=True)
class HttpAnswer:
    """What a task gave, as the parts of an HTTP response."""

    status: HTTPStatus
    body: bytes
    media_type: str = "text/plain"

    @classmethod
    def refusal(cls, status: HTTPStatus, message: object) -> "HttpAnswer":
        return cls(status, f"{message}\n".encode(errors="replace"))


class _NotAcceptableError(QueryError):
    pass


_STATUSES = {
    _NotAcceptableError: HTTPStatus.NOT_ACCEPTABLE,
    ServiceRefusedError: HTTPStatus.FORBIDDEN,
    QueryError: HTTPStatus.BAD_REQUEST,
    InputError: HTTPStatus.BAD_REQUEST,
    OntocrawlError: HTTPStatus.SERVICE_UNAVAILABLE,
}


class _Buffer(io.BytesIO):
    """Holds an answer, up to a size. It is sent only once it is whole, so that a failure half way is never a 200."""

    def __init__(self, megabytes: int) -> None:
        self._most = megabytes * 2**20
        self.full = False

    def write(self, data: Any) -> int:
        self.full = self.tell() > self._most
        if self.full:
            raise MemoryError
        return super().write(data)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)


def write_answer(question: UserQuery, accept: str, snapshot: OpenSnapshot, out: IO[bytes]) -> str:
    """The task of the endpoint: a query's results, in the best of the accepted formats."""
    results = question.ask(snapshot.graph)
    offers = FOR_TRIPLES if isinstance(results, ox.QueryTriples) else FOR_RESULTS
    if not (choice := choose(accept, offers)):
        raise _NotAcceptableError(f"This query can be answered as {', '.join(offers)}.")
    write_results(results, choice.format, out, snapshot.files.prefixes)
    return choice.media_type


def run_tasks(parent: Parent) -> None:
    """The limits come first, and then each task with the `SnapshotFiles` that it reads."""
    limits: QueryLimits = parent.receive()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    open_snapshot, limit_memory = lru_cache(1)(OpenSnapshot), cache(_limit_memory)
    while True:
        task, files, is_timed = parent.receive()
        # The alarm ends this process. Unlike a timer in the server, it still rings if the server is killed.
        signal.setitimer(signal.ITIMER_REAL, limits.seconds if is_timed else 0)
        snapshot = open_snapshot(files)
        limit_memory(limits.megabytes)
        reply = _reply(task, snapshot, limits)
        signal.setitimer(signal.ITIMER_REAL, 0)
        parent.send(reply)


def _limit_memory(megabytes: int) -> None:
    """Limit memory to this much more than an open store takes. Only Linux has such a limit."""
    with suppress(OSError, ValueError):
        taken = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (taken + megabytes * 2**20,) * 2)


def _reply(task: Task, snapshot: OpenSnapshot, limits: QueryLimits) -> HttpAnswer:
    out = _Buffer(limits.answer_megabytes)
    try:
        with evaluating():
            media_type = task(snapshot, out)
        return HttpAnswer(HTTPStatus.OK, out.getvalue(), media_type)
    except OntocrawlError as error:
        return HttpAnswer.refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), error)
    except Exception as error:
        if out.full:
            advice = "Ask for less, or use `ontocrawl query` or `ontocrawl export`, which stream."
            message = f"The answer is over the limit of {limits.answer_megabytes} MB. {advice}"
            return HttpAnswer.refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)
        return HttpAnswer.refusal(HTTPStatus.INTERNAL_SERVER_ERROR, f"Reading the store failed: {error!r}.")
