"""What is learned from one example, in a form that can be stored and sent to other processes."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ontocrawl.extraction.templates.locator import Locator
from ontocrawl.extraction.templates.outline import Outline, Span
from ontocrawl.extraction.templates.pattern import HeadedSection, Pattern

_LANDMARKS = 40


@dataclass(frozen=True)
class Wrapper:
    """The locators of one value, and the landmarks of the template that they apply to."""

    locators: Sequence[Locator] = ()
    """The first that finds a value counts."""
    landmarks: Sequence[str] = ()
    """The signatures and fixed texts around the value, by which a page of the same template is known."""
    items: Pattern | None = None
    """In a listing: what the name of each item matches."""
    properties: Sequence[str] = ()
    """On a page with no record: those for which the reader had found a value."""
    confirms: str = ""
    """The method by which the reader had the right value unaided, if it had."""
    corrects: Sequence[str] = ()
    """The earlier examples whose locators give a wrong value on this one's page."""
    misses: Sequence[str] = ()
    """The earlier examples on whose pages these locators give a wrong value."""

    def fit(self, outline: Outline) -> float:
        """The share of the landmarks that a page has."""
        present = sum(name in outline.boxes_by_token or name in outline.nodes_by_key for name in self.landmarks)
        return present / len(self.landmarks) if self.landmarks else 1.0

    def to_json(self) -> str:
        return json.dumps(asdict(self, dict_factory=_stated), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Wrapper":
        fields = json.loads(text)
        locators = [
            Locator(**each | {"patterns": list(map(_pattern, each["patterns"]))}) for each in fields.get("locators", ())
        ]
        return cls(**fields | {"locators": locators, "items": fields.get("items") and _pattern(fields["items"])})


def _stated(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value}


def _pattern(fields: dict[str, Any]) -> Pattern:
    section = fields.pop("section", None)
    return Pattern(**fields, section=HeadedSection(*section) if section else None)


def surroundings(outline: Outline, span: Span, *, texts: bool = True) -> list[str]:
    """The signatures and texts nearest to a span in the tree, nearest first."""
    found: dict[str, None] = {}
    for holder in span.box.outwards():
        inside = (box for box in outline.layout.boxes if holder.start <= box.start < holder.end)
        names = [(box.start, token) for box in inside for token in outline.tokens(box)]
        names += [(at, outline.keys[at]) for at in range(holder.start, holder.end) if texts and outline.keys[at]]
        # What follows a value is more often of its record than what comes before it.
        names.sort(key=lambda each: max(each[0] - span.start, 3 * (span.start - each[0])))
        found |= dict.fromkeys(name for _, name in names if not name.endswith("…"))
        if len(found) >= _LANDMARKS:
            break
    return list(found)[:_LANDMARKS]
