"""Settings from `ontologies/weights/` as texts, numbers and patterns. Each is known by its property alone."""

import re

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import Term


def texts(domain: Domain, predicate: Term) -> list[str]:
    """Every value of a property, whatever its subject."""
    index = domain.index
    return sorted(text for each in index.subjects(predicate, blank=True) for text, _ in index.phrases(each, predicate))


def listed_words(domain: Domain, predicate: Term) -> list[str]:
    """The words in every value of a property, each of which lists some with spaces between."""
    return " ".join(texts(domain, predicate)).split()


def number(domain: Domain, predicate: Term) -> float:
    try:
        (value,) = texts(domain, predicate)
        return float(value)
    except ValueError:
        raise OntologyError(f"The weights must give {predicate} exactly one number.") from None


def any_pattern(domain: Domain, predicate: Term) -> re.Pattern[str]:
    """One case-blind expression for all the values of a property. Use it only on text of bounded length."""
    try:
        return re.compile("|".join(f"(?:{text})" for text in texts(domain, predicate)) or "(?!)", re.IGNORECASE)
    except re.error as error:
        raise OntologyError(f"A value of {predicate} in the weights is not a regular expression: {error}.") from error
