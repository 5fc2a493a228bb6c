"""The clues that are measured. The vocabulary explains each, and `ontologies/weights/records.ttl` weighs it."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from operator import attrgetter

from ontocrawl.extraction.records.layout import Box
from ontocrawl.ontology.shape import Field

Value = str | int | Decimal
NOWHERE = -1
"""The position of a value that is not in the page's visible text."""
START = attrgetter("start")
"""Sorts by position."""


class Clue(StrEnum):
    # How a value was found. The first of these that a value has is called its method.
    JSON_LD = "JsonLd"
    MICRODATA = "Microdata"
    RDFA = "Rdfa"
    META_RECORD = "MetaRecord"
    LABEL = "Label"
    PART_LABEL = "PartLabel"
    KEYWORD = "Keyword"
    LEAD_IN = "LeadIn"
    SCRIPT_STATE = "ScriptState"
    TOP_HEADING = "TopHeading"
    BLOCK_NAME = "BlockName"
    HEADING = "Heading"
    OWN_NAME_CLASS = "OwnNameClass"
    NAME_CLASS = "NameClass"
    CLASS_NAME = "ClassName"
    LINK_TARGET = "LinkTarget"
    META = "Meta"
    IMPRINT = "Imprint"
    CHECK_DIGIT = "CheckDigit"
    CURRENCY_SIGN = "CurrencySign"
    PATTERN = "Pattern"
    KNOWN_VALUE = "KnownValue"
    IN_ADDRESS = "InAddress"
    PAGE_TITLE = "PageTitle"
    BYLINE = "Byline"
    FORM_OF_VALUE = "FormOfValue"
    # What speaks for it.
    ALONE = "Alone"
    NEAR_NAME = "NearName"
    FIRST = "First"
    COMMONEST = "Commonest"
    AMONG_LABELS = "AmongLabels"
    CATALOGUED = "Catalogued"
    SELECTED = "Selected"
    ABOVE_VALUES = "AboveValues"
    IN_PAGE_TITLE = "InPageTitle"
    TITLE_SEGMENT = "TitleSegment"
    OPENS_TITLE = "OpensTitle"
    # What speaks against it.
    COUNTER_KEYWORD = "CounterKeyword"
    STRUCK_OUT = "StruckOut"
    DEARER = "Dearer"
    RANGE = "Range"
    LIST_PRICE = "ListPrice"
    ZERO = "Zero"
    IN_PROSE = "InProse"
    ASIDE = "Aside"
    REMOTE = "Remote"
    CROWDED = "Crowded"
    SITE_NAME = "SiteName"
    LINKS_AWAY = "LinksAway"
    BANNER = "Banner"
    OTHER_FIELD = "OtherField"
    # About a record as a whole.
    OWN_PAGE = "OwnPage"
    REPEATED_BLOCK = "RepeatedBlock"
    PICTURED = "Pictured"
    DECLARED_TYPE = "DeclaredType"
    KIND_WORD = "KindWord"
    CONTEXT = "Context"
    OTHER_TYPE = "OtherType"
    FOREIGN_WORD = "ForeignWord"
    FOREIGN_WORDS = "ForeignWords"
    BARE_BYLINE = "BareByline"
    HEADS_LISTING = "HeadsListing"


STATED = frozenset(
    {Clue.LABEL, Clue.KEYWORD, Clue.MICRODATA, Clue.RDFA, Clue.CLASS_NAME, Clue.LEAD_IN, Clue.CHECK_DIGIT, Clue.PATTERN}
)
"""The clues by which a page shows what a value is, as against where it stands."""


@dataclass(slots=True, eq=False)
class Sighting:
    """A value of a field at one place. It gathers clues as each recogniser looks at the page."""

    field: Field
    values: tuple[Value, ...]
    raw: str
    clues: set[Clue]
    start: int = NOWHERE
    end: int = NOWHERE
    box: Box | None = None
    currency: str = ""
    """A sign or code as the page writes it."""
    others: tuple[str, ...] = ()
    """People named at the same place in another role, such as a translator."""


@dataclass(slots=True, eq=False)
class Region:
    """A part of a page that may be one record."""

    clues: set[Clue]
    sightings: list[Sighting] = field(default_factory=list)
    start: int = NOWHERE
    end: int = NOWHERE
    """The runs of a block, or those near the page's own name."""
    box: Box | None = None
    link: str = ""
    """The address of the record's own page, as written."""

    def note(self, clue: Clue) -> None:
        self.clues.add(Clue.FOREIGN_WORDS if clue is Clue.FOREIGN_WORD and clue in self.clues else clue)
