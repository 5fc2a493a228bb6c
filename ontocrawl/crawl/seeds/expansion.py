"""From a user's keywords to search queries, by way of the ontology."""

from dataclasses import dataclass
from difflib import get_close_matches

from pyoxigraph import NamedNode

from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Concept, Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.weights import number
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph
from ontocrawl.text.tokens import long_stems, words

_MAX_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Expansion:
    """The search queries for one phrase of keywords, and a note on it for the user."""

    queries: tuple[str, ...]
    asked: frozenset[str]
    """The concepts that the keywords name, other than the subject. Any sense of the words would mention them."""
    note: str


class Expander:
    """Adds the ontology's synonyms and subject to keywords."""

    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self._domain = domain
        self._lexicon = lexicon
        self._synonyms = int(number(domain, OC.synonymQueries))
        self._subject = self._find_subject()

    def expand(self, keywords: str) -> Expansion:
        """The keywords, then their synonyms, each with the domain's subject to settle which sense is meant."""
        if not words(keywords) or len(keywords) > _MAX_LENGTH:
            raise InputError(f"Keywords must be a few words, of {_MAX_LENGTH} characters at most.")
        named = [self._domain.concepts[iri] for iri in self._lexicon.count(keywords)]
        wanted = [concept for concept in named if concept.weight > 0]
        if named and not wanted:
            raise InputError(
                f"In this ontology, {keywords!r} means {_label(named[0])!r}, which it rules out. "
                "Use other keywords, or another --ontology."
            )
        variants = [variant for concept in wanted for variant in _variants(keywords, concept)][: self._synonyms]
        queries = tuple(dict.fromkeys(map(self._with_subject, [keywords, *variants])))
        return Expansion(queries, frozenset(c.iri for c in named) - {self._subject.iri}, self._note(keywords, wanted))

    def _with_subject(self, query: str) -> str:
        if self._subject.iri in self._lexicon.count(query):
            return query
        known = set(long_stems(query))
        return " ".join(
            [query, *(word for word in _label(self._subject).split() if known.isdisjoint(long_stems(word)))]
        )

    def _note(self, keywords: str, concepts: list[Concept]) -> str:
        if concepts:
            return f"{keywords!r} names {', '.join(concept.name for concept in concepts)}."
        terms = {term.text.lower() for concept in self._domain.concepts.values() for term in concept.terms}
        close = get_close_matches(keywords.lower(), terms, 1, cutoff=0.8)
        advice = f"Did you mean {close[0]!r}?" if close else "For another subject, use --ontology."
        return f"{keywords!r} is not in the ontology, so only hits about {_label(self._subject)!r} are kept. {advice}"

    def _find_subject(self) -> Concept:
        """What the domain is about: the concept that the ontology's own title names, else its weightiest."""
        graph = Graph(self._domain.graph, self._domain.prefixes, self._domain.queries)
        title = " ".join(row["title"] for row in graph.select("seeds/title", ontology=NamedNode(self._domain.iri)))
        named = self._lexicon.count(title)
        candidates = [self._domain.concepts[row["concept"]] for row in graph.select("seeds/subjects")]
        if not candidates:
            raise InputError("Keywords need an ontology with a concept that weighs more than 0.")
        return next((concept for concept in candidates if concept.iri in named and not concept.depth), candidates[0])


def _label(concept: Concept) -> str:
    """In English if it has one, the language in which keywords are read."""
    english = (term.text for term in concept.terms if term.serves_english)
    return next(english, concept.terms[0].text if concept.terms else concept.name)


def _variants(keywords: str, concept: Concept) -> list[str]:
    """The keywords with the concept's term swapped for each of its others in the same language."""
    given = keywords.split()
    for used in sorted(concept.terms, key=lambda term: -len(term.text)):
        size, stem = len(used.text.split()), long_stems(used.text)
        for at in range(len(given) - size + 1):
            if stem and long_stems(" ".join(given[at : at + size])) == stem:
                kin = (
                    t.text for t in concept.terms if not (t.language and used.language) or t.language == used.language
                )
                return [" ".join([*given[:at], text, *given[at + size :]]) for text in kin if long_stems(text) != stem]
    return []
