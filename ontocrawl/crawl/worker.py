"""A process that analyses batches, and its handle.

multiprocessing would import the user's script again, which then needs a main guard, or fork a process that has
threads. A plain child does neither, and ends by itself when its parent dies and the pipe closes.
"""

import asyncio
import gc
import os
import pickle
import struct
import sys
from contextlib import suppress
from typing import Protocol, TypeVar

from ontocrawl.crawl.analysis import Analyser, Analysis, Batch
from ontocrawl.errors import OntocrawlError
from ontocrawl.ontology.domain import Domain

_LENGTH = struct.Struct("!Q")
_PIPE_BUFFER = 2**26
SECONDS_FOR_A_BATCH = 120
Message = TypeVar("Message")


class WorkerLostError(Exception):
    """The process died or hung. The next batch starts another."""


class Worker(Protocol):
    async def start(self) -> object: ...

    async def analyse(self, batch: Batch) -> Analysis: ...

    async def stop(self) -> None: ...


class LocalWorker:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._process: asyncio.subprocess.Process | None = None

    async def start(self) -> asyncio.subprocess.Process:
        if not self._process:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)},
                limit=_PIPE_BUFFER,
                start_new_session=True,  # Ctrl-C is for the parent, which then finishes what is in hand.
            )
            assert self._process.stdin
            self._process.stdin.write(_frame(self._domain))
        return self._process

    async def analyse(self, batch: Batch) -> Analysis:
        process = await self.start()
        assert process.stdin
        assert process.stdout
        try:
            async with asyncio.timeout(SECONDS_FOR_A_BATCH):
                process.stdin.write(_frame(batch))
                (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
                answer: Analysis | OntocrawlError = pickle.loads(await process.stdout.readexactly(length))
        except (asyncio.IncompleteReadError, TimeoutError) as error:
            await self.stop()
            raise WorkerLostError from error
        if isinstance(answer, OntocrawlError):
            raise answer
        return answer

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def serve() -> None:
    """The child's side: a domain comes first, then batches, each answered in turn."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the answers.
    with suppress(EOFError, BrokenPipeError):
        try:
            analyser = Analyser(_receive(Domain))
            gc.freeze()
            gc.set_threshold(50_000)
            while True:
                answers.write(_frame(analyser.analyse(_receive(Batch))))
                answers.flush()
        except OntocrawlError as error:
            answers.write(_frame(error))
            answers.flush()
    os._exit(0)


def _frame(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def _receive(kind: type[Message]) -> Message:
    (length,) = _LENGTH.unpack(_read(_LENGTH.size))
    message = pickle.loads(_read(length))
    assert isinstance(message, kind)
    return message


def _read(size: int) -> bytes:
    data = sys.stdin.buffer.read(size)
    if len(data) < size:
        raise EOFError
    return data
