"""The words and patterns that an ontology gives a concept."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Quad

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.rdf import OBO, OC, RDFS, SKOS, SKOSXL, Term, node
from ontocrawl.text.tokens import split_humps

_LABELS = (SKOS.prefLabel, RDFS.label)
_OBO_SYNONYMS = (OBO.hasExactSynonym, OBO.hasNarrowSynonym, OBO.hasRelatedSynonym, OBO.hasSynonym)
_ALTERNATIVE_TERM = Term("<http://purl.obolibrary.org/obo/IAO_0000118>")
_SYNONYMS = (SKOS.altLabel, SKOS.hiddenLabel, OC.synonym, *_OBO_SYNONYMS, _ALTERNATIVE_TERM)
NAMING = _LABELS + _SYNONYMS
_KEYWORD_LINE = re.compile(r"^[ \t]*keywords?[ \t]*:(.*)$", re.IGNORECASE | re.MULTILINE)


def plain_labels(ontology: TripleIndex) -> Iterator[Quad]:
    """The SKOS labels that SKOS-XL labels entail (SKOS Reference, S55 to S57), so that queries see them too."""
    for kind in ("prefLabel", "altLabel", "hiddenLabel"):
        for iri in sorted(ontology.subjects(SKOSXL[kind])):
            for label in (*ontology.iris(iri, SKOSXL[kind]), *ontology.blanks(iri, SKOSXL[kind])):
                for text, tag in ontology.phrases(label, SKOSXL.literalForm):
                    yield Quad(NamedNode(iri), node(SKOS[kind]), Literal(text, language=tag or None))


def terms_of(ontology: TripleIndex, iri: str) -> tuple[Phrase, ...]:
    """A concept's labels, then its synonyms. Without an English label, its name stands in for one."""
    name = local_name(iri)
    # Editors often repeat the name as the label, and no page says "BirdOfPrey".
    labels = [
        Phrase(_spoken(text) if text == name else text, language)
        for text, language in _terms(ontology.phrases(iri, *_LABELS))
    ]
    if not any(label.serves_english for label in labels) and not _is_code(name):
        labels.insert(0, Phrase(_spoken(name)))
    return _distinct([*labels, *_terms(ontology.phrases(iri, *_SYNONYMS))])


def keywords_of(ontology: TripleIndex, iri: str) -> tuple[Phrase, ...]:
    """Its oc:keyword values, and those on a line of its comment that opens with "Keywords:"."""
    commented = [
        Phrase(word, comment.language)
        for comment in ontology.phrases(iri, RDFS.comment)
        for line in _KEYWORD_LINE.findall(comment.text)
        for word in re.split("[,;]", line.strip().removesuffix("."))
    ]
    # A broad synonym also names other things, so it should not make a page relevant.
    return _distinct(_terms([*ontology.phrases(iri, OC.keyword, OBO.hasBroadSynonym), *commented]))


def patterns_of(ontology: TripleIndex, iri: str) -> tuple[str, ...]:
    patterns = sorted({text for text, _ in ontology.phrases(iri, OC.pattern)})
    for pattern in patterns:
        try:
            compile_linear(pattern)
        except ValueError as error:
            raise OntologyError(
                f"The oc:pattern {pattern!r} of {local_name(iri)} is not valid: {error}. "
                "Patterns use RE2 syntax, which has no look-around or back-references."
            ) from error
    return tuple(patterns)


def split_name(name: str) -> str:
    """The words in a name such as BirdOfPrey or bird_of_prey, in lower case. Acronyms keep their capitals."""
    spaced = split_humps(re.sub(r"[\W_]+", " ", unquote(name)))
    return " ".join(word if word[:2].isupper() and len(word) > 1 else word.lower() for word in spaced.split())


def _spoken(name: str) -> str:
    """The words of a name, less a leading "has": a property is called hasPrice where a page says "price"."""
    return split_name(re.sub(r"^has(?=[A-Z_-])", "", name))


def _is_code(name: str) -> bool:
    """True for a generated name, such as GO_0008150."""
    return sum(map(str.isdigit, name)) >= 4


def _terms(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Tidy the phrases and sort them, English and untagged ones first."""
    terms = (Phrase(" ".join(text.split()), language) for text, language in phrases)
    return sorted(terms, key=lambda term: (term.language not in ("", "en"), term.language, term.text))


def _distinct(terms: Iterable[Phrase]) -> tuple[Phrase, ...]:
    return tuple(term for term in dict.fromkeys(terms) if term.text)
