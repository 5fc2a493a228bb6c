"""Child processes that answer messages in turn.

multiprocessing would import the user's script again, which then needs a main guard, or fork a process that has
threads. A plain child does neither, and ends by itself when its parent dies and the pipe closes.
"""

import fcntl
import os
import pickle
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asyncio.subprocess import Process

_LENGTH = struct.Struct("!Q")
_PIPE_BUFFER = 2**26
_PIPE_BYTES = 2**20


class Child:
    """A child process, as its parent talks to it."""

    def __init__(self, process: "Process") -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, main: Callable[["Parent"], None], *, quiet: bool = False) -> "Child":
        """Run a module-level function in a new interpreter."""
        from asyncio.subprocess import DEVNULL, PIPE, create_subprocess_exec

        code = f"from {__name__} import run; from {main.__module__} import {main.__name__} as main; run(main)"
        process = await create_subprocess_exec(
            *(sys.executable, "-P", "-c", code),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL if quiet else None,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)},
            limit=_PIPE_BUFFER,
            process_group=0,  # Ctrl-C is for the parent, which then finishes what is in hand.
        )
        return cls(process)

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    def send(self, message: object) -> None:
        for part in _frame(message):
            self._input.write(part)

    async def receive(self) -> Any:
        """Raises EOFError if the child has died."""
        (length,) = _LENGTH.unpack(await self._output.readexactly(_LENGTH.size))
        return pickle.loads(await self._output.readexactly(length))

    async def ending(self) -> int:
        """The exit status of a child that has died, or minus the signal that ended it."""
        return await self._process.wait()

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate()


class Parent:
    """The parent process, as its child talks to it."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output

    def send(self, message: object) -> None:
        self._output.writelines(_frame(message))
        self._output.flush()

    def receive(self) -> Any:
        (length,) = _LENGTH.unpack(_read(_LENGTH.size))
        return pickle.loads(_read(length))


def run(main: Callable[[Parent], None]) -> None:
    output = os.fdopen(os.dup(1), "wb")
    if sys.platform == "linux":
        with suppress(OSError):  # Each time a pipe fills, the child waits for its busy parent.
            for pipe in (0, 1):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    os.dup2(2, 1)  # A stray print must not land among the answers.
    with suppress(EOFError, BrokenPipeError):
        main(Parent(output))
    os._exit(0)


def _frame(message: object) -> tuple[bytes, bytes]:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)), data


def _read(size: int) -> bytes:
    data = sys.stdin.buffer.read(size)
    if len(data) < size:
        raise EOFError
    return data
