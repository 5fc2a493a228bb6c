"""RDF terms as N-Triples text, which is the cheapest form to build, send between processes and load."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from hashlib import blake2b
from typing import NewType

from pyoxigraph import NamedNode

Term = NewType("Term", str)
"""An IRI in angle brackets, or a literal in quotes."""


class Namespace:
    """Terms by attribute: `OC.Page` and `OC["Page"]` are `<https://w3id.org/ontocrawl/ns#Page>`."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def __getattr__(self, name: str) -> Term:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self.__dict__[name] = iri(self._prefix + name)
        return term

    def __getitem__(self, name: str) -> Term:
        return iri(self._prefix + name)

    def __contains__(self, plain_iri: str) -> bool:
        return plain_iri.startswith(self._prefix)

    def __str__(self) -> str:
        return self._prefix


OC = Namespace("https://w3id.org/ontocrawl/ns#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
PROV = Namespace("http://www.w3.org/ns/prov#")
DCTERMS = Namespace("http://purl.org/dc/terms/")
SCHEMA = Namespace("https://schema.org/")
SKOSXL = Namespace("http://www.w3.org/2008/05/skos-xl#")
OBO = Namespace("http://www.geneontology.org/formats/oboInOwl#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
MATH = Namespace("http://www.w3.org/2005/xpath-functions/math#")

MINTED = "urn:ontocrawl:"

# What XML forbids, and what a terminal would obey or a reader take for the end of a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NAMING = blake2b(digest_size=10)
"""Never updated. A copy costs less than a new one."""


def iri(value: str) -> Term:
    """`value` must be a valid IRI. URLs from the web become one through `web.urls`."""
    return Term(f"<{value}>")


def iri_of(term: Term) -> str:
    """The plain IRI, without its angle brackets."""
    return term[1:-1]


def node(term: Term) -> NamedNode:
    """The IRI as Oxigraph's object."""
    return NamedNode(iri_of(term))


def mint(kind: str, *parts: object) -> Term:
    """An IRI derived from what it names, so that the same thing gets the same IRI in every run."""
    name = _NAMING.copy()
    name.update((("%s\0" * len(parts))[:-1] % parts).encode("utf-8", "surrogatepass"))  # Thrice as fast as a join.
    return Term(f"<{MINTED}{kind}:{name.hexdigest()}>")


def printable(text: str) -> str:
    """Text with a space for each control character other than tab and newline."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def literal(value: str | bool | int | float | Decimal, datatype: Term | None = None) -> Term:
    """Any Python scalar as a literal. A float becomes an xsd:double, a Decimal an xsd:decimal."""
    if isinstance(value, str):
        if '"' in value or "\\" in value or not value.isprintable():
            value = printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        return Term(f'"{value}"^^{datatype}' if datatype else f'"{value}"')
    if isinstance(value, bool):
        return Term(f'"{"true" if value else "false"}"^^{XSD.boolean}')
    if isinstance(value, Decimal):
        return Term(f'"{value:f}"^^{datatype or XSD.decimal}')
    return Term(f'"{value}"^^{datatype or (XSD.integer if isinstance(value, int) else XSD.double)}')


class Facts:
    """The triples extracted in one batch of pages.

    Page decisions see `evidence`. `bulk` is only stored: it is for what is too plentiful to load twice, such as links.
    Each of their strings is one or more whole lines of N-Triples.
    """

    def __init__(self, known: set[Term] | None = None) -> None:
        self.evidence: list[str] = []
        self.bulk: list[str] = []
        self._known = set() if known is None else known
        self._met: list[Term] = []
        self._in_batch: dict[Term, None] = {}

    @classmethod
    def joined(cls, parts: Iterable["Facts"]) -> "Facts":
        whole = cls()
        for part in parts:
            whole.evidence += part.evidence
            whole.bulk += part.bulk
        return whole

    def add(self, subject: Term, predicate: Term, value: Term, *, bulk: bool = False) -> None:
        (self.bulk if bulk else self.evidence).append(f"{subject} {predicate} {value} .\n")

    def add_all(self, subject: Term, predicate: Term, values: Iterable[Term], *, bulk: bool = False) -> None:
        start = f"{subject} {predicate} "
        if joined := f" .\n{start}".join(values):
            (self.bulk if bulk else self.evidence).append(f"{start}{joined} .\n")

    def describe(self, subject: Term, values: Mapping[Term, Term | None], *, bulk: bool = False) -> None:
        """Add each property that has a value."""
        lines = [f"{subject} {predicate} {value} .\n" for predicate, value in values.items() if value]
        (self.bulk if bulk else self.evidence).extend(lines)

    def once(self, thing: Term) -> bool:
        """Whether a thing that pages share has yet to be described. Its IRI must determine all its facts."""
        if thing in self._known:
            return False
        self._known.add(thing)
        self._met.append(thing)
        return True

    def first(self, thing: Term) -> bool:
        """Like `once`, but true again in the next batch: for shared things that page decisions must see."""
        if thing in self._in_batch:
            return False
        self._in_batch[thing] = None
        return True

    def mark(self) -> tuple[int, ...]:
        return len(self.evidence), len(self.bulk), len(self._met), len(self._in_batch)

    def undo(self, mark: tuple[int, ...]) -> None:
        """Forget all that was added since `mark`."""
        evidence, bulk, met, in_batch = mark
        self._in_batch = dict.fromkeys(list(self._in_batch)[:in_batch])
        self._known.difference_update(self._met[met:])
        del self.evidence[evidence:], self.bulk[bulk:], self._met[met:]
