"""Look-ups in an ontology's triples. This is how Python reads an ontology; for a compiled one, use `domain.index`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Store

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import RDF, RDFS, Term, iri_of, node
from ontocrawl.walks import distances


class Phrase(NamedTuple):
    """A label, synonym or keyword, with its language."""

    text: str
    language: str = ""
    """A lower-case language tag, or nothing if the phrase holds in any language."""

    @property
    def serves_english(self) -> bool:
        return self.language.partition("-")[0] in ("", "en")


class TripleIndex:
    """Triples by predicate and subject. Each predicate is indexed when it is first asked for.

    Predicates and classes are terms such as `OC.weight`. A subject is such a term, a plain IRI, or a blank node as
    "_:name". Answers are plain IRIs, and lists are sorted, so nothing depends on the order of a file.
    """

    def __init__(self, quads_with: Callable[[NamedNode], Iterable[Quad]]) -> None:
        self._quads_with = quads_with
        self._by_subject = cache(self._index)

    @classmethod
    def of_store(cls, store: Store) -> "TripleIndex":
        return cls(lambda predicate: store.quads_for_pattern(None, predicate, None))

    @classmethod
    def of_quads(cls, quads: Iterable[Quad]) -> "TripleIndex":
        """Unlike a store, this keeps literals as they were written."""
        by_predicate: dict[NamedNode, list[Quad]] = defaultdict(list)
        for quad in quads:
            by_predicate[quad.predicate].append(quad)
        return cls(by_predicate.__getitem__)

    def iris(self, subject: str, *predicates: Term) -> list[str]:
        return sorted(value.value for value in self._values(subject, predicates) if isinstance(value, NamedNode))

    def blanks(self, subject: str, *predicates: Term) -> list[str]:
        return sorted(str(value) for value in self._values(subject, predicates) if isinstance(value, BlankNode))

    def texts(self, subject: str, *predicates: Term) -> list[str]:
        """IRIs and literals alike."""
        return sorted(each.value for each in self._values(subject, predicates) if isinstance(each, NamedNode | Literal))

    def phrases(self, subject: str, *predicates: Term) -> tuple[Phrase, ...]:
        """The literals, with their languages."""
        literals = (each for each in self._values(subject, predicates) if isinstance(each, Literal))
        return tuple(sorted(Phrase(each.value, (each.language or "").lower()) for each in literals))

    def word_list(self, subject: str, *predicates: Term) -> tuple[Phrase, ...]:
        """The phrases in literals that each list several, parted by commas."""
        lines = self.phrases(subject, *predicates)
        return tuple(Phrase(text.strip(), tag) for line, tag in lines for text in line.split(",") if text.strip())

    def numbers(self, subjects: Iterable[str], *predicates: Term) -> list[float]:
        texts = [text for subject in subjects for text in self.texts(subject, *predicates)]
        try:
            return [float(text) for text in texts]
        except ValueError:
            name = local_name(iri_of(predicates[0]))
            raise OntologyError(f"{name} is {' and '.join(texts)}. Give a number.") from None

    def members(self, subject: str, predicate: Term) -> list[str]:
        """The IRIs in the RDF lists that the subject has for this predicate."""
        cells = distances(self.blanks(subject, predicate), lambda cell: self.blanks(cell, RDF.rest))
        return [member for cell in cells for member in self.iris(cell, RDF.first)]

    def is_a(self, subject: str, kind: Term) -> bool:
        return iri_of(kind) in self.iris(subject, RDF.type)

    def above(self, iri: str) -> set[str]:
        """A class and all its superclasses."""
        return set(distances([iri], lambda each: self.iris(each, RDFS.subClassOf)))

    def subjects(self, *predicates: Term, blank: bool = False) -> set[str]:
        """The IRIs that have any of these predicates. With `blank`, also the blank nodes."""
        return {key for each in predicates for key in self._by_subject(each) if blank or not key.startswith("_:")}

    def objects(self, *predicates: Term) -> set[str]:
        """The IRIs that anything has for these predicates."""
        return {iri for each in predicates for key in self._by_subject(each) for iri in self.iris(key, each)}

    def instances(self, *classes: str, blank: bool = False) -> set[str]:
        """The IRIs that are stated to be of any of these classes. With `blank`, also the blank nodes."""
        wanted = {NamedNode(each.strip("<>")) for each in classes}
        typed = (key for key, kinds in self._by_subject(RDF.type).items() if not wanted.isdisjoint(kinds))
        return {key for key in typed if blank or not key.startswith("_:")}

    def _values(self, subject: str, predicates: Iterable[Term]) -> list[object]:
        key = subject.strip("<>")
        return [value for predicate in predicates for value in self._by_subject(predicate).get(key, ())]

    def _index(self, predicate: Term) -> dict[str, list[object]]:
        values: dict[str, list[object]] = defaultdict(list)
        for subject, _, value, _ in self._quads_with(node(predicate)):
            values[subject.value if isinstance(subject, NamedNode) else str(subject)].append(value)
        return values
