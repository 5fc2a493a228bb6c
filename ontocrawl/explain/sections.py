"""What an explanation is made of. Any display can show these."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Rows under a header, as part of a section."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Section:
    """One titled part of an explanation."""

    title: str
    lines: Sequence[tuple[str, str]] = ()
    """Each has a name and a text."""
    tables: Sequence[Table] = ()
