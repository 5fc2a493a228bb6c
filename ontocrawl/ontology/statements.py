"""Look-ups in a compiled domain's triples, for stages that ask about a few terms and need no index of them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain, Kind, Phrase
from ontocrawl.ontology.names import RDF, RDFS, local_name
from ontocrawl.walks import distances

Subject = str | BlankNode


class Statements:
    """Answers come sorted, since a store keeps no order."""

    def __init__(self, domain: Domain) -> None:
        self._store = domain.graph
        self.concepts = domain.concepts
        self.classes = [iri for iri, concept in domain.concepts.items() if concept.kind is Kind.CLASS]
        self._children: dict[str, list[str]] = defaultdict(list)
        for iri, concept in domain.concepts.items():
            for parent in concept.parents:
                self._children[parent].append(iri)

    def above(self, iri: str) -> set[str]:
        """A class and its superclasses, in focus or not."""
        return set(distances([iri], lambda each: self.texts(each, RDFS + "subClassOf")))

    def below(self, iri: str) -> set[str]:
        return set(distances([iri], lambda each: self._children.get(each, ())))

    def texts(self, subject: Subject, *predicates: str) -> list[str]:
        """IRIs and literals alike."""
        return sorted(each.value for each in self._values(subject, predicates) if isinstance(each, NamedNode | Literal))

    def phrases(self, subject: Subject, predicate: str) -> tuple[Phrase, ...]:
        literals = (each for each in self._values(subject, [predicate]) if isinstance(each, Literal))
        return tuple(sorted(Phrase(each.value, (each.language or "").lower()) for each in literals))

    def blanks(self, subject: Subject, predicate: str) -> list[BlankNode]:
        return [each for each in self._values(subject, [predicate]) if isinstance(each, BlankNode)]

    def numbers(self, subjects: Iterable[Subject], *predicates: str) -> list[float]:
        texts = [text for subject in subjects for text in self.texts(subject, *predicates)]
        try:
            return [float(text) for text in texts]
        except ValueError:
            raise OntologyError(f"{local_name(predicates[0])} is {' and '.join(texts)}. Give a number.") from None

    def members(self, subject: Subject, predicate: str) -> list[str]:
        cells = distances(self.blanks(subject, predicate), lambda cell: self.blanks(cell, RDF + "rest"))
        return [member for cell in cells for member in self.texts(cell, RDF + "first")]

    def _values(self, subject: Subject, predicates: Iterable[str]) -> Iterator[object]:
        node = NamedNode(subject) if isinstance(subject, str) else subject
        for predicate in predicates:
            yield from (quad.object for quad in self._store.quads_for_pattern(node, NamedNode(predicate), None))
