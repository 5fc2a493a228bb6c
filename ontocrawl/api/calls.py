"""What the API's functions share: converting their arguments, and running a job to its end."""

import asyncio
import os
from collections.abc import Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar, get_args

from ontocrawl.errors import InputError
from ontocrawl.paths import user_path
from ontocrawl.pipeline.progress import Progress
from ontocrawl.settings import Settings

Result = TypeVar("Result")
Choice = TypeVar("Choice", bound=Enum)


def finish(job: Coroutine[Any, Any, Result], progress: Progress) -> Result:
    """Run a job to its end. If this thread has an event loop already, as in Jupyter, another thread runs it."""
    if not _in_event_loop():
        return asyncio.run(job)
    with ThreadPoolExecutor(1, "ontocrawl") as thread:
        outcome = thread.submit(asyncio.run, job)
        try:
            wait([outcome])
        except KeyboardInterrupt:
            progress.stop_requested = True
            raise
        return outcome.result()


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def make_settings(given: dict[str, Any]) -> Settings:
    """Settings from keywords. A choice may be given by name, a path as text, and one pattern without a list."""
    defaults, values = Settings(), {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        default = getattr(defaults, name, None)
        if isinstance(default, Enum):
            values[name] = as_member(type(default), value)
        elif isinstance(default, tuple):
            values[name] = tuple(as_list(value))
        elif value and Path in get_args(Settings.__annotations__.get(name)):
            values[name] = user_path(value)
    stated = frozenset(name for name, value in values.items() if value is not False and value != ())
    return replace(defaults, stated=stated, **values)


def as_member(choices: type[Choice], value: object) -> Choice:
    try:
        return choices(value)
    except ValueError:
        names = ", ".join(each.value for each in choices)
        raise InputError(f"{choices.__name__.lower()} must be one of {names}, not {value!r}.") from None


def as_list(values: str | Path | Iterable[str | Path]) -> list[str]:
    return [os.fspath(each) for each in ([values] if isinstance(values, str | os.PathLike) else values)]
