"""The words and patterns that an ontology gives a concept."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from pyoxigraph import Literal

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.io.document import Index
from ontocrawl.ontology.names import OC, RDFS, SKOS, local_name
from ontocrawl.ontology.patterns import compile_linear

_LABELS = (SKOS + "prefLabel", RDFS + "label")
_SYNONYMS = (SKOS + "altLabel", SKOS + "hiddenLabel", OC + "synonym")
NAMING = _LABELS + _SYNONYMS
_KEYWORD_LINE = re.compile(r"^[ \t]*keywords?[ \t]*:(.*)$", re.IGNORECASE | re.MULTILINE)


def terms_of(ontology: Index, iri: str) -> tuple[Phrase, ...]:
    name = local_name(iri)
    # Editors often repeat the name as the label, and no page says "BirdOfPrey".
    labels = [
        Phrase(_spoken(text) if text == name else text, language)
        for text, language in _terms(ontology.literals(iri, *_LABELS))
    ]
    if not any(label.serves_english for label in labels) and not _is_code(name):
        labels.insert(0, Phrase(_spoken(name)))
    return _distinct([*labels, *_terms(ontology.literals(iri, *_SYNONYMS))])


def keywords_of(ontology: Index, iri: str) -> tuple[Phrase, ...]:
    commented = [
        Literal(word, language=comment.language)
        for comment in ontology.literals(iri, RDFS + "comment")
        for line in _KEYWORD_LINE.findall(comment.value)
        for word in re.split("[,;]", line.strip().removesuffix("."))
    ]
    return _distinct(_terms([*ontology.literals(iri, OC + "keyword"), *commented]))


def patterns_of(ontology: Index, iri: str) -> tuple[str, ...]:
    patterns = sorted({literal.value for literal in ontology.literals(iri, OC + "pattern")})
    for pattern in patterns:
        _refuse_if_invalid(pattern, iri)
    return tuple(patterns)


def split_name(name: str) -> str:
    """The words in a name such as BirdOfPrey or bird_of_prey, in lower case. Acronyms keep their capitals."""
    text = re.sub(r"[\W_]+", " ", unquote(name))
    spaced = "".join(f" {char}" if _opens_word(text, at) else char for at, char in enumerate(text))
    return " ".join(word if word[:2].isupper() and len(word) > 1 else word.lower() for word in spaced.split())


def _spoken(name: str) -> str:
    """By convention a property is called hasPrice where a page says "price"."""
    return split_name(re.sub(r"^has(?=[A-Z_-])", "", name))


def _opens_word(text: str, at: int) -> bool:
    if not at or not text[at].isupper():
        return False
    following = text[at + 1 : at + 3]
    is_plural = following[:1] == "s" and not following[1:].islower()
    return not text[at - 1].isupper() or (following[:1].islower() and not is_plural)


def _is_code(name: str) -> bool:
    """A generated name, such as GO_0008150, which says nothing."""
    return sum(map(str.isdigit, name)) >= 4


def _terms(literals: Iterable[Literal]) -> list[Phrase]:
    """In an order that does not depend on the file's: English and untagged ones first."""
    terms = (Phrase(" ".join(literal.value.split()), (literal.language or "").lower()) for literal in literals)
    return sorted(terms, key=lambda term: (term.language not in ("", "en"), term.language, term.text))


def _distinct(terms: Iterable[Phrase]) -> tuple[Phrase, ...]:
    return tuple(term for term in dict.fromkeys(terms) if term.text)


def _refuse_if_invalid(pattern: str, iri: str) -> None:
    try:
        compile_linear(pattern)
    except ValueError as error:
        raise OntologyError(
            f"The oc:pattern {pattern!r} of {local_name(iri)} is not valid: {error}. "
            "Patterns use RE2 syntax, which has no look-around or back-references."
        ) from error
