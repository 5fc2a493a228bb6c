"""A few child processes to run queries in. One that dies takes only its own query with it."""

import asyncio
import signal
from http import HTTPStatus

from ontocrawl.children import Child
from ontocrawl.serve.answering import Job, QueryAnswer, answer_jobs
from ontocrawl.serve.limits import QueryLimits

_PROCESSES = 4


class Pool:
    def __init__(self, policy: QueryLimits) -> None:
        self._policy = policy
        self._idle: list[Child] = []
        self._turns = asyncio.Semaphore(_PROCESSES)

    async def run(self, job: Job) -> QueryAnswer:
        """Cancelling this, as when the client hangs up, stops the query."""
        async with self._turns:
            child = await self._take()
            try:
                child.send(job)
                answer: QueryAnswer = await child.receive()
            except EOFError:
                return self._explain(await child.ending())
            except BaseException:
                await asyncio.shield(child.stop())
                raise
            self._idle.append(child)
            return answer

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().stop()

    async def _take(self) -> Child:
        while self._idle:
            if (child := self._idle.pop()).alive:
                return child
        child = await Child.start(answer_jobs, quiet=True)
        child.send(self._policy)
        return child

    def _explain(self, ending: int) -> QueryAnswer:
        if ending == -signal.SIGALRM:
            message = f"The query was stopped at the time limit of {self._policy.seconds:g} s (--time-limit)."
        elif ending in (-signal.SIGABRT, -signal.SIGKILL):  # Rust aborts when it is denied memory.
            message = f"The query was stopped at the memory limit of {self._policy.megabytes} MB (--memory-limit)."
        elif ending == -signal.SIGSEGV:
            return QueryAnswer.refusal(HTTPStatus.BAD_REQUEST, "The query is nested too deeply to run.")
        else:
            return QueryAnswer.refusal(
                HTTPStatus.INTERNAL_SERVER_ERROR, f"The query's process ended with status {ending}."
            )
        return QueryAnswer.refusal(HTTPStatus.SERVICE_UNAVAILABLE, message)
