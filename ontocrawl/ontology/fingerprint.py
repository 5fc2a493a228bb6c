"""A digest of an ontology and its decisions, which ignores comments, order and the labels of blank nodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256

DECISIONS = ("decide/", "items/")
"""The folders of the queries that the graph depends on."""


def fingerprint(triples: bytes, queries: Mapping[str, str]) -> str:
    decisions = (f"{name}\n{_bare(text)}" for name, text in queries.items() if name.startswith(DECISIONS))
    return _digest([*_statements(triples), *decisions])


def _statements(triples: bytes) -> set[str]:
    """The N-Triples lines, with each blank node named by what is said about it."""
    rows = [line.removesuffix(" .").split(" ", 2) for line in triples.decode().split("\n") if line]
    names = _content_names(rows)
    return {f"{names.get(s, s)} {p} {names.get(o, o)}" for s, p, o in rows}


def _content_names(rows: list[list[str]]) -> dict[str, str]:
    about: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for subject, predicate, value in rows:
        if subject.startswith("_:"):
            about[subject].append((predicate, value))
    names = {value: "_:" for _, _, value in rows if value.startswith("_:") and value not in about}
    # No recursion: an RDF list is a chain as long as it has members.
    stack = list(about)
    entered = set()
    while stack:
        node = stack[-1]
        if node not in entered:
            entered.add(node)
            stack.extend(value for _, value in about[node] if value in about and value not in entered)
        elif stack.pop() not in names:
            names[node] = "_:" + _digest(f"{p} {names.get(o, '_:' if o in about else o)}" for p, o in about[node])
    return names


def _bare(query: str) -> str:
    lines = (line.strip() for line in query.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("#"))


def _digest(parts: Iterable[str]) -> str:
    return sha256("\0".join(sorted(parts)).encode()).hexdigest()[:32]
