"""The mathematical functions that SPARQL 1.1 lacks. They have XPath's names, which Jena and QLever also know."""

import math
from collections.abc import Callable
from typing import Any

import pyoxigraph as ox

from ontocrawl.rdf import MATH, XSD, node

_NAMES = ("sqrt", "exp", "log", "log10", "pow", "sin", "cos", "tan", "asin", "acos", "atan", "atan2")
_NUMERIC = {node(XSD[name]) for name in ("integer", "decimal", "double", "float")}


def _for_sparql(function: Callable[..., float]) -> Callable[..., ox.Literal | None]:
    """As for SPARQL's own functions, an argument that does not fit is an error, which leaves the result unbound."""

    def call(*terms: Any) -> ox.Literal | None:
        try:
            if all(term.datatype in _NUMERIC for term in terms):
                return ox.Literal(function(*(float(term.value) for term in terms)))
        except (AttributeError, TypeError, ValueError, OverflowError):
            pass
        return None

    return call


FUNCTIONS: dict[ox.NamedNode, Any] = {node(MATH[name]): _for_sparql(getattr(math, name)) for name in _NAMES}
