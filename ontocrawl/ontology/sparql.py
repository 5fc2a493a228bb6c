"""Parameters for SPARQL: values go in as RDF terms, so no text can change a query's meaning."""

import re
from collections.abc import Iterable

from pyoxigraph import Literal, NamedNode

from ontocrawl.errors import QueryError

Value = NamedNode | Literal
_PARAMETER = re.compile(r"^[ \t]*#.*|VALUES\s+[?$](\w+)\s*\{\s*UNDEF\s*\}", re.IGNORECASE | re.MULTILINE)


def parameters(query: str) -> set[str]:
    """The variables that a query declares as its parameters, with `VALUES ?name { UNDEF }`."""
    return set(filter(None, _PARAMETER.findall(query)))


def bind(query: str, /, **values: Value | Iterable[Value]) -> str:
    """Fill each `VALUES ?name { UNDEF }` with one term or many. With none, that pattern has no solutions."""
    filled = {name: _written(value) for name, value in values.items()}
    if missing := filled.keys() - parameters(query):
        opening = query.lstrip().partition("\n")[0]
        raise QueryError(f"The query that opens with {opening!r} needs `VALUES ?{min(missing)} {{ UNDEF }}`. Add it.")
    return _PARAMETER.sub(lambda at: f"VALUES ?{at[1]} {{ {filled[at[1]]} }}" if at[1] in filled else at[0], query)


def _written(value: Value | Iterable[Value]) -> str:
    terms = [value] if isinstance(value, Value) else list(value)
    if not all(isinstance(term, Value) for term in terms):
        raise TypeError(f"Only IRIs and literals can be bound, not {value!r}")
    return " ".join(map(str, terms))
