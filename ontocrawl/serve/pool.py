"""A few child processes to read the store in. One that dies takes only its own task with it."""

import asyncio
import signal
from http import HTTPStatus

from aiohttp import web

from ontocrawl.children import Child
from ontocrawl.serve.answering import HttpAnswer, Task, run_tasks
from ontocrawl.serve.following import Follower
from ontocrawl.serve.limits import QueryLimits
from ontocrawl.serve.snapshot import SnapshotFiles

_PROCESSES = 4
_GRACE_SECONDS = 0.5
"""How long a task may go on once nobody waits for it. Starting another process costs about as much."""


class Pool:
    """Runs tasks in child processes, on the latest snapshot."""

    def __init__(self, follower: Follower, limits: QueryLimits) -> None:
        self._follower = follower
        self._limits = limits
        self._idle: list[Child] = []
        self._children: list[Child] = []
        self._running: set[asyncio.Task[HttpAnswer]] = set()
        self._turns = asyncio.Semaphore(_PROCESSES)

    async def respond(self, task: Task, *, is_timed: bool = True) -> web.Response:
        """Cancelling this, as when the client hangs up, stops the task."""
        running = asyncio.create_task(self._run(task, is_timed))
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        try:
            reply = await asyncio.shield(running)
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, running.cancel)
            raise
        return response(reply)

    async def close(self) -> None:
        for running in self._running:
            running.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        while self._idle:
            await self._idle.pop().stop()

    async def _run(self, task: Task, is_timed: bool) -> HttpAnswer:
        async with self._turns, self._follower.latest() as snapshot:
            child = await self._take()
            try:
                child.send((task, SnapshotFiles.of(snapshot.reader), is_timed))
                reply: HttpAnswer = await child.receive()
            except EOFError:
                return self._explain(await child.ending())
            except BaseException:
                await asyncio.shield(child.stop())
                raise
            self._idle.append(child)
            return reply

    async def _take(self) -> Child:
        """The oldest idle child, since it has cached the most, or else a new one."""
        self._children = [child for child in self._children if child.alive]
        self._idle = [child for child in self._children if child in self._idle]
        if self._idle:
            return self._idle.pop(0)
        child = await Child.start(run_tasks, quiet=True)
        child.send(self._limits)
        self._children.append(child)
        return child

    def _explain(self, ending: int) -> HttpAnswer:
        if ending == -signal.SIGALRM:
            message = f"The query was stopped at the time limit of {self._limits.seconds:g} s (--time-limit)."
        elif ending in (-signal.SIGABRT, -signal.SIGKILL):  # Rust aborts when it is denied memory.
            message = f"The query was stopped at the memory limit of {self._limits.megabytes} MB (--memory-limit)."
        elif ending == -signal.SIGSEGV:
            return HttpAnswer.refusal(HTTPStatus.BAD_REQUEST, "The query is nested too deeply to run.")
        else:
            return HttpAnswer.refusal(HTTPStatus.INTERNAL_SERVER_ERROR, f"The query ended with status {ending}.")
        return HttpAnswer.refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)


def response(reply: HttpAnswer) -> web.Response:
    charset = "utf-8" if reply.media_type.startswith("text/") else None
    return web.Response(
        body=reply.body, status=reply.status, content_type=reply.media_type, charset=charset, headers={"Vary": "Accept"}
    )
