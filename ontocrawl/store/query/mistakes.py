"""What is wrong with a user's query, in a line."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import chain

import pyoxigraph as ox

from ontocrawl.store.graph import Graph

_UPDATE = re.compile(r"(?im)(?:^|>)[ \t]*(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|WITH|COPY|MOVE|ADD)\s")
_POSITION = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_PREFIX = re.compile(r"(?<![\w?$:.-])([^\W\d][\w.-]*|):")
_DECLARATION = re.compile(r"(?i)PREFIX\s*([\w.-]*):")
_NOT_CODE = re.compile(r"""<[^<>\s]*>|"[^"\n]*"|'[^'\n]*'|#[^\r\n]*""")
_PASTED = re.compile("[\u00a0\u200b\u202f\u2018\u2019\u201c\u201d]")
"""The spaces and quotes of web pages and word processors."""
_EXCERPT = 40


def code_of(text: str) -> str:
    """A query with `<>` for each IRI, string and comment. It is near enough for advice, but is no parser."""
    return _NOT_CODE.sub("<>", text)


def explain_error(error: str, text: str, prefixes: Mapping[str, str]) -> str:
    """Oxigraph lists every character that could have come next, over several lines. One line should do."""
    code = code_of(text)
    if not code.replace("<>", "").strip():
        return "The query is empty. Try: SELECT * WHERE { ?page a oc:Page } LIMIT 10"
    if _UPDATE.search(code):
        return "The graph follows from the archive and is read-only, so SPARQL Update is refused."
    if pasted := _PASTED.search(code):
        return f"The query has a {unicodedata.name(pasted[0]).lower()}, as pasted text often does. Type a plain one."
    declared = {*prefixes, *_DECLARATION.findall(code), "_"}
    if "Prefix not found" in error and (unknown := [name for name in _PREFIX.findall(code) if name not in declared]):
        return (
            f"The prefix {unknown[0]}: is not declared. Add a PREFIX line, or use one of: {' '.join(sorted(prefixes))}."
        )
    if not (found := _POSITION.match(error)):
        return f"The query is not valid SPARQL: {' '.join(error.split())}."
    line, column = int(found[1]), int(found[2])
    before = "\n".join([*text.split("\n")[: line - 1], text.split("\n")[line - 1][:column]])
    hints = re.findall(r"(?:expected (?:one of )?|, )([A-Za-z]+ [A-Za-z *()]{12,})", found[3])
    near = " ".join(before.split())[-_EXCERPT:]
    return (
        f"The query is not valid SPARQL at or before line {line}, column {column}: `{near}`. {' '.join(hints)}".strip()
    )


def unknown_names(text: str, graph: Graph) -> Iterator[tuple[str, list[str]]]:
    """The prefixed names in a query that no fact uses, each with the known one that is most like it, if any is."""
    code = code_of(text)
    own = _DECLARATION.findall(code)
    for prefix, local in dict.fromkeys(re.findall(_PREFIX.pattern + r"(\w[\w-]*)", code)):
        if prefix in graph.prefixes and prefix not in own and not _is_used(graph.prefixes[prefix] + local, graph):
            space = graph.prefixes[prefix]
            rows = [row for row in graph.select("views/terms") if row["term"].startswith(space)]
            known = [row["term"].removeprefix(space) for row in rows]
            core = [name for name, row in zip(known, rows, strict=True) if not row.get("minor")]
            if known:  # Otherwise it may be a function, such as xsd:integer.
                close = get_close_matches(local, known, 1, 0.9) or get_close_matches(local, core, 1)
                yield f"{prefix}:{local}", [f"{prefix}:{name}" for name in close or get_close_matches(local, known, 1)]


def _is_used(iri: str, graph: Graph) -> bool:
    term, find = ox.NamedNode(iri), graph.store.quads_for_pattern
    return any(chain(find(term, None, None), find(None, term, None), find(None, None, term)))
