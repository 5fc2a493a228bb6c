"""The child process that runs queries. Oxigraph cannot be interrupted, so a limit is enforced by ending the process."""

import io
import resource
import signal
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontocrawl.children import Parent
from ontocrawl.errors import QueryError
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.serve.negotiation import FOR_RESULTS, FOR_TRIPLES, choose
from ontocrawl.store.graph import Graph
from ontocrawl.store.query.formats import write_results
from ontocrawl.store.query.user_queries import ServiceRefusedError, UserQuery, evaluating


@dataclass(frozen=True)
class Job:
    question: UserQuery
    accept: str
    files: str
    """A snapshot's folder."""
    prefixes: dict[str, str]


@dataclass(frozen=True)
class QueryAnswer:
    status: HTTPStatus
    body: bytes
    media_type: str = "text/plain"

    @classmethod
    def refusal(cls, status: HTTPStatus, message: object) -> "QueryAnswer":
        return cls(status, f"{message}\n".encode(errors="replace"))


class _Buffer(io.BytesIO):
    """An answer is sent only once it is whole, so that a failure half way is never a 200."""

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


def answer_jobs(parent: Parent) -> None:
    policy: QueryLimits = parent.receive()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    open_snapshot, limit_memory = lru_cache(1)(ox.Store.read_only), cache(_limit_memory)
    while True:
        job: Job = parent.receive()
        # The alarm ends this process. Unlike a timer in the server, it still rings if the server is killed.
        signal.setitimer(signal.ITIMER_REAL, policy.seconds)
        graph = Graph(open_snapshot(job.files), job.prefixes, {})
        limit_memory(policy.megabytes)
        answer = _answer(job, graph, policy)
        signal.setitimer(signal.ITIMER_REAL, 0)
        parent.send(answer)


def _limit_memory(megabytes: int) -> None:
    """Counted from what an open store takes, which depends on the number of cores. Only Linux has such a limit."""
    with suppress(OSError, ValueError):
        taken = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (taken + megabytes * 2**20,) * 2)


def _answer(job: Job, graph: Graph, policy: QueryLimits) -> QueryAnswer:
    out = _Buffer(policy.answer_megabytes)
    try:
        with evaluating():
            results = job.question.ask(graph)
            offers = FOR_TRIPLES if isinstance(results, ox.QueryTriples) else FOR_RESULTS
            if not (choice := choose(job.accept, offers)):
                return QueryAnswer.refusal(
                    HTTPStatus.NOT_ACCEPTABLE, f"This query can be answered as {', '.join(offers)}."
                )
            write_results(results, choice.format, out, job.prefixes)
        return QueryAnswer(HTTPStatus.OK, out.getvalue(), choice.media_type)
    except ServiceRefusedError as error:
        return QueryAnswer.refusal(HTTPStatus.FORBIDDEN, error)
    except QueryError as error:
        return QueryAnswer.refusal(HTTPStatus.BAD_REQUEST, error)
    except (MemoryError, OSError) as error:
        if out.full:
            advice = "Add a LIMIT, or use `ontocrawl query`, which streams."
            message = f"The answer is over the limit of {policy.answer_megabytes} MB. {advice}"
            return QueryAnswer.refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)
        return QueryAnswer.refusal(
            HTTPStatus.INTERNAL_SERVER_ERROR, f"The query failed: {str(error) or 'out of memory'}."
        )
