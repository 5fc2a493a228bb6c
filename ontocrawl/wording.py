"""Small pieces of the messages that users read."""

from collections.abc import Iterable
from difflib import get_close_matches


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as "1 page" or "2,000 pages"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def closest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that is most like a mistyped one, if any is near enough."""
    return next(iter(get_close_matches(typed, list(known), 1, cutoff)), None)


def did_you_mean(name: str | None, otherwise: str = "") -> str:
    """A sentence to end a message with. It begins with a space, unless there is nothing to say."""
    return f" Did you mean {name}?" if name else f" {otherwise}".rstrip()
