"""The data that passes between the stages of record extraction."""

import dataclasses
from dataclasses import dataclass
from operator import attrgetter

from ontocrawl.extraction.dom import Box, Layout
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.visible import visible_layout
from ontocrawl.extraction.values import PageLocale, Value
from ontocrawl.memo import Memo
from ontocrawl.ontology.shape import Field, RecordShape
from ontocrawl.text.tokens import words

_WORDS = Memo(words, 1_000_000, lambda text: 3 * len(text))


@dataclass(slots=True, eq=False)
class Candidate:
    """One proposal for the value, or the list of values, of one field."""

    field: Field
    values: tuple[Value, ...]
    text: str
    """As the page writes it."""
    method: str
    """The recogniser that proposed it, such as "label", "heading" or "markup"."""
    box: Box | None = None
    """The innermost element that holds it. None if it is not in the visible page."""
    start: int = 0
    end: int = 0
    """The range of its text nodes."""
    label: str = ""
    """The text that introduces it."""
    after: str = ""
    """The text that follows it."""
    currency: str = ""
    """The ISO 4217 code of an amount."""
    others: tuple[str, ...] = ()
    """The people whom its text names in another role."""
    origin: str = ""
    """The IRI of the example that taught it."""
    features: set[str] = dataclasses.field(default_factory=set)
    score: float = 0.0
    """The sum of its features' weights, as log-odds against the field having no value."""
    confidence: float = 0.0
    """The probability of its values, pooled over the candidates that agree on them."""
    _key: object = None

    @property
    def key(self) -> object:
        """Equal for candidates that agree, whatever their case and punctuation."""
        if self._key is None:
            self._key = tuple(
                _WORDS[each] if isinstance(each, str) and len(each) < 300 else each for each in self.values
            )
        return self._key

    def copy(self) -> "Candidate":
        twin = Candidate(*_PARTS(self))  # Five times as fast as `replace`.
        twin.features = set(self.features)
        return twin


_PARTS = attrgetter(*(each.name for each in dataclasses.fields(Candidate)))


@dataclass(slots=True, eq=False)
class Region:
    """A part of a page that may be a record: the page's own subject, or an item of a listing."""

    is_main: bool
    box: Box | None
    start: int = 0
    end: int = 0
    link: str = ""
    """The absolute URL of an item's own page."""
    candidates: list[Candidate] = dataclasses.field(default_factory=list)
    chosen: dict[Field, Candidate] = dataclasses.field(default_factory=dict)
    features: set[str] = dataclasses.field(default_factory=set)
    score: float = 0.0
    """The log-odds that it is a record."""

    def of(self, field: Field) -> list[Candidate]:
        return [each for each in self.candidates if each.field is field]


@dataclass(slots=True, eq=False)
class Reading:
    """All that was proposed and chosen on one page for one class."""

    page: Page
    shape: RecordShape
    scanned: Layout | None
    """None if markup said all, and the visible page was not read."""
    locale: PageLocale
    regions: list[Region]
    """The main region comes first."""
    pairs: list[tuple[str, str]] = dataclasses.field(default_factory=list)
    """Labels that name no field, with their values."""
    is_likely: bool = True
    """False if the prefilter would have stopped the page."""

    @property
    def layout(self) -> Layout:
        self.scanned = self.scanned or visible_layout(self.page)
        return self.scanned
