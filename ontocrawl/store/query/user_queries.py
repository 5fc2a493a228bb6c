"""Users' queries: finding their text, vetting it, and running it over the union of the graphs."""

import re
import secrets
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import QueryError
from ontocrawl.ontology.sparql import Value, bind
from ontocrawl.rdf import XSD, node, printable
from ontocrawl.store.graph import Graph, Results
from ontocrawl.store.query.syntax import parse_error, syntax_mistake
from ontocrawl.wording import closest, did_you_mean

Parameter = str | int | float | Decimal | Value

_LOCAL_NAME = re.compile(r"[\w.:%/#-]*")


class ServiceRefusedError(QueryError):
    """A query that would reach the network, where that was not allowed."""


@dataclass(frozen=True)
class UserQuery:
    """SPARQL that a user wrote, which is checked before it runs."""

    text: str
    allow_service: bool = False
    default_graphs: Sequence[str] = ()
    """With `named_graphs`, the dataset of the SPARQL Protocol. It overrides the query's own."""
    named_graphs: Sequence[str] = ()

    def ask(self, graph: Graph) -> Results:
        """Check the query and run it. Solutions are found as they are read, so read them within `evaluating`."""
        self.vet(graph.prefixes)
        if self.default_graphs or self.named_graphs:
            default, named = _graphs(self.default_graphs), _graphs(self.named_graphs)
            return graph.run(self.text, default_graph=[*default], named_graphs=[*named])
        # Oxigraph's union would override FROM.
        union = not _uses("FROM", self.text, graph.prefixes)
        return graph.run(self.text, use_default_graph_as_union=union)

    def vet(self, prefixes: dict[str, str]) -> None:
        """Refuse a query that does not parse, or that would reach the network without leave."""
        if mistake := syntax_mistake(self.text, prefixes):
            raise QueryError(mistake.located(self.text))
        if not self.allow_service and _uses("SERVICE", self.text, prefixes):
            raise ServiceRefusedError("SERVICE would reach the network, so it is refused. --allow-service permits it.")


@contextmanager
def evaluating() -> Iterator[None]:
    """Turn a failure while results are read, as from an unknown function or a broken connection, into a QueryError."""
    try:
        yield
    except (RuntimeError, SyntaxError) as error:
        raise QueryError(f"The query failed: {error}.") from error


def named_queries(queries: Mapping[str, str]) -> dict[str, str]:
    """The queries meant for users, each with the comment that it opens with."""
    return {name: summary(text) for name, text in queries.items() if "/" not in name}


def summary(text: str) -> str:
    """The first sentence of a query's opening comment."""
    comment = " ".join(line.lstrip("# ") for line in takewhile(lambda line: line[:1] == "#", text.splitlines()))
    return re.split(r"(?<=[.?])\s", comment, maxsplit=1)[0]


def prepare(graph: Graph, query: str | Path, values: Mapping[str, Parameter | Iterable[Parameter]]) -> str:
    """The text of a query with its parameters filled."""
    listed = {name: [given] if isinstance(given, Parameter) else given for name, given in values.items()}
    terms = {name: [term(each, graph.prefixes) for each in given] for name, given in listed.items()}
    return bind(query_text(query, graph.queries), **terms)


def query_text(query: str | Path, queries: Mapping[str, str]) -> str:
    """The SPARQL that a name, a file or the text itself stands for."""
    if isinstance(query, str):
        if query in queries:
            return queries[query]
        if "{" in query or "<" in query or (len(query.split()) != 1 and not query.endswith((".rq", ".sparql"))):
            return query
    try:
        return Path(query).read_text(encoding="utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):
        hint = did_you_mean(closest(str(query), named_queries(queries)))
        raise QueryError(f"{query} is no named query and no file.{hint} See `ontocrawl query --list`.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise QueryError(f"Cannot read the query {query} as UTF-8 text: {error}.") from error


def term(text: Parameter, prefixes: Mapping[str, str]) -> Value:
    """What a user means by a parameter. A string is a prefixed name, a URL, an <IRI>, "text", or else text."""
    if isinstance(text, Value):
        return text
    if isinstance(text, Decimal):
        return ox.Literal(f"{text:f}", datatype=node(XSD.decimal))
    if not isinstance(text, str):
        return ox.Literal(text)
    text = printable(text)
    prefix, colon, local = text.partition(":")
    try:
        if colon and prefix in prefixes and _LOCAL_NAME.fullmatch(local):
            return ox.NamedNode(prefixes[prefix] + local)
        if colon and prefix in ("http", "https", "file", "urn"):
            return ox.NamedNode(text)
        if len(text) > 1 and text[0] == text[-1] == '"':
            return ox.Literal(text[1:-1])
        if text.startswith("<") and text.endswith(">"):
            return ox.NamedNode(text[1:-1])
    except ValueError as error:
        raise QueryError(f"{text} is not a valid IRI: {error}.") from error
    return ox.Literal(text)


def _graphs(names: Sequence[str]) -> list[ox.NamedNode]:
    try:
        return [ox.NamedNode(name) for name in dict.fromkeys(names)]
    except ValueError as error:
        raise QueryError(f"A graph's name is not a valid IRI: {error}.") from error


def _uses(keyword: str, text: str, prefixes: dict[str, str]) -> bool:
    """Whether a valid query has the word as a keyword, rather than in a name, string or comment.

    No word match can tell, since `SERVICEx:y` parses, and Oxigraph shows no syntax tree. So the word is misspelt
    wherever it stands, in a way that nobody can foresee. Names survive that; a keyword does not.
    """
    word = re.compile(f"(?<={keyword[0]})(?={keyword[1:]})", re.IGNORECASE | re.ASCII)
    if not word.search(text):
        return False
    salt = "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))
    return bool(parse_error(word.sub(salt, text), {word.sub(salt, name): iri for name, iri in prefixes.items()}))
