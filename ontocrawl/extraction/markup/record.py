"""What markup says of one thing."""

from dataclasses import dataclass, field

from ontocrawl.extraction.values import Found
from ontocrawl.extraction.values.node import Node
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import Words, words


@dataclass(slots=True, eq=False)
class MarkupRecord:
    """The values of one thing, or of one edition or variant of it."""

    values: dict[Field, Found]
    syntax: str
    """"json-ld", "microdata", "rdfa", "coins", "meta", "script", "feed" or "json"."""
    typed: bool
    """True if it is declared to be of the shape's class, and not only of a general one such as Product."""
    main: bool = False
    """True if it seems to be what the page is about. Several records can be, if they are one thing or its variants."""
    url: str = ""
    node: Node | None = None
    syntaxes: dict[Field, str] = field(default_factory=dict)
    """The syntax of each value. "page" is for meta tags that may describe the page, with its webmaster as author."""

    def __post_init__(self) -> None:
        self.syntaxes = dict.fromkeys(self.values, self.syntax) | self.syntaxes

    @property
    def name(self) -> Words:
        """The words of its name, if it has one."""
        names = (found.values[0] for each, found in self.values.items() if each.value_type is ValueType.NAME)
        return words(str(next(names, "")))
