"""Small pieces of what the commands say."""

import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from ontocrawl.rdf import printable
from ontocrawl.settings import DEFAULT_STORE
from ontocrawl.wording import counted


def tell(message: str) -> None:
    """Say something on standard error. It may quote the web, so it is only ever text to the terminal."""
    print(printable(message), file=sys.stderr)


def count_items(items: int, records: int, distinct: int) -> str:
    return f"{items:,} in the store, from {counted(records, 'record')}" + (
        f"; {distinct:,} distinct by ISBN or other key" if distinct else ""
    )


def count_reasons(dropped: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())


def store_option(store: Path) -> str:
    """What a suggested command needs at its end to use this store."""
    return "" if store == DEFAULT_STORE else f" --store {shlex.quote(str(store))}"
