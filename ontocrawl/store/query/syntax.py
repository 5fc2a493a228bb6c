"""Finds the mistake in a query that does not parse. Oxigraph only says how far it got, which is often the end."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import pyoxigraph as ox

from ontocrawl.wording import closest, did_you_mean, shortened

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*) | (?P<iri><[^<>"\s]*>)
    | (?P<string>"{3}(?s:.*?)"{3} | '{3}(?s:.*?)'{3} | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
    | (?P<variable>[?$]\w+) | (?P<name>[\w-]{0,100}+:(?:[\w:%-]|\.(?=\w))*) | (?P<number>\d[\w.]*\b|\d)
    | (?P<tag>@[\w-]+) | (?P<word>\w+) | (?P<unclosed>["'].*) | (?P<sign>[^ \t\r\n])""",
    re.VERBOSE,
)
_KEYWORDS = """
    A ABS AS ASC ASK AVG BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT CONTAINS COUNT DATATYPE DAY DESC
    DESCRIBE DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR FROM GRAPH GROUP GROUP_CONCAT HAVING HOURS IF IN IRI
    ISBLANK ISIRI ISLITERAL ISNUMERIC ISURI LANG LANGMATCHES LATERAL LCASE LIMIT MAX MD5 MIN MINUS MINUTES MONTH NAMED
    NOT NOW OFFSET OPTIONAL ORDER PREFIX RAND REDUCED REGEX REPLACE ROUND SAMETERM SAMPLE SECONDS SELECT SEPARATOR
    SERVICE SHA1 SHA256 SHA384 SHA512 SILENT STR STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLEN STRSTARTS STRUUID
    SUBSTR SUM TIMEZONE TRUE TZ UCASE UNDEF UNION URI UUID VALUES WHERE YEAR
""".split()  # noqa: SIM905
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
_VALUES = ("iri", "string", "variable", "name", "number", "tag")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "WITH", "COPY", "MOVE", "ADD")
_QUERY_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_DEEPEST = 100
"""Levels of brackets. Oxigraph's parser recurses, and a few thousand would overflow its stack."""
_MOST_SUSPECTS = 20
_REPAIR_BUDGET = 500_000
"""How many characters may be parsed again, to try repairs."""

Token = re.Match[str]


class QueryMistake(NamedTuple):
    """A stretch of a query, what is wrong with it, and perhaps what should stand there."""

    start: int
    end: int
    message: str
    fix: str | None = None
    severity: str = "error"

    def located(self, query: str) -> str:
        """The message on one line, with its place in the query."""
        if self.start == self.end:
            return self.message
        *earlier, line = query[: self.start].split("\n")
        place = f"line {len(earlier) + 1}, column {len(line) + 1} (`{shortened(query[self.start : self.end])}`)"
        return " ".join(f"The query is not valid SPARQL at {place}. {self.message}".split())


def tokens(query: str) -> list[Token]:
    return [token for token in _TOKEN.finditer(query) if token.lastgroup != "comment"]


def declared_prefixes(found: list[Token]) -> set[str]:
    return {name[0][:-1] for word, name in pairwise(found) if word[0].upper() == "PREFIX"}


def parse_error(query: str, prefixes: dict[str, str]) -> str:
    """Oxigraph's error, or nothing for a valid query.

    Oxigraph cannot parse without running. But between the two it rejects a value for a variable that is unused.
    """
    try:
        ox.Store().query(query, prefixes=prefixes, substitutions={ox.Variable(secrets.token_hex()): ox.Literal("")})
    except (SyntaxError, UnicodeError) as error:
        return str(error)
    except RuntimeError:
        pass
    return ""


def syntax_mistake(query: str, prefixes: dict[str, str]) -> QueryMistake | None:
    """None for a valid query. Else a small repair that makes it valid, or the first token that cannot be right."""
    found = tokens(query)
    depths = accumulate((token[0] in _CLOSERS) - (token[0] in _CLOSERS.values()) for token in found)
    if max(depths, default=0) > _DEEPEST:
        return QueryMistake(0, 0, f"The query is nested more than {_DEEPEST} brackets deep. Flatten it.")
    if not (error := parse_error(query, prefixes)):
        return None
    if not found:
        return QueryMistake(0, 0, "The query is empty. Try: SELECT * WHERE { ?page a oc:Page } LIMIT 10")
    if next((token[0].upper() for token in found if token[0].upper() in _UPDATES + _QUERY_FORMS), None) in _UPDATES:
        return QueryMistake(0, 0, "The graph follows from the archive and is read-only, so SPARQL Update is refused.")
    suspects = list(islice(chain(_stray_tokens(found, prefixes), _unpaired_brackets(found)), _MOST_SUSPECTS))
    repairs = (each for each in chain(suspects, _punctuation(found)) if each.fix is not None)
    for each in islice(repairs, _REPAIR_BUDGET // len(query)):
        if not parse_error(f"{query[: each.start]}{each.fix}{query[each.end :]}", prefixes):
            return each
    return suspects[0] if suspects else _as_reported(error, query, found)


def _as_reported(error: str, query: str, found: list[Token]) -> QueryMistake:
    """At the last token that the parser reached. Oxigraph's list of the characters that it expected is left out."""
    if not (place := re.match(r"error at (\d+):(\d+): ", error)):
        return QueryMistake(*found[0].span(), f"{error}.")
    reached = sum(len(line) + 1 for line in query.split("\n")[: int(place[1]) - 1]) + int(place[2])
    hints = re.findall(r"(?:expected (?:one of )?|, )([A-Za-z]+ [A-Za-z *()]{12,})", error)
    last = max((token.span() for token in found if token.start() < reached), default=found[0].span())
    return QueryMistake(*last, f"The mistake is here or before. {' '.join(hints)}".strip())


def _stray_tokens(found: list[Token], prefixes: dict[str, str]) -> Iterator[QueryMistake]:
    known = {*prefixes, "_", *declared_prefixes(found)}
    variables = {token[0][1:] for token in found if token.lastgroup == "variable"}
    for token in found:
        text, (prefix, _, local) = token[0], token[0].partition(":")
        if token.lastgroup == "unclosed":
            yield QueryMistake(token.start(), token.start() + 1, "This quote is not closed on its line.")
        elif token.lastgroup == "sign" and not text.isascii():
            name = unicodedata.name(text, "stray character").lower()
            yield QueryMistake(*token.span(), f"The query has a {name}, as pasted text often does. Type a plain one.")
        elif token.lastgroup == "name" and prefix in ("http", "https", "urn") and prefix not in known:
            yield QueryMistake(*token.span(), "An IRI needs angle brackets around it: <…>.")
        elif token.lastgroup == "name" and prefix not in known:
            similar = (other := closest(prefix, known)) and f"{other}:{local}"
            advice = did_you_mean(similar, f"Add a PREFIX line, or use one of: {' '.join(sorted(prefixes))}.")
            yield QueryMistake(*token.span(), f"The prefix {prefix}: is not declared.{advice}", similar)
        elif token.lastgroup == "word" and text.upper() not in _KEYWORDS:
            keyword = {"AND": "&&", "OR": "||"}.get(text.upper()) or closest(text.upper(), _KEYWORDS, 0.75)
            similar = f"?{text}" if text in variables else keyword
            advice = did_you_mean(similar, "A variable starts with ?, a term has a prefix, and text has quotes.")
            yield QueryMistake(*token.span(), f"{text} is no keyword.{advice}", similar)


def _unpaired_brackets(found: list[Token]) -> Iterator[QueryMistake]:
    opened: list[Token] = []
    for token in found:
        if token[0] in _CLOSERS:
            opened.append(token)
        elif token[0] in _CLOSERS.values():
            if opened and _CLOSERS[opened[-1][0]] == token[0]:
                opened.pop()
            elif any(_CLOSERS[each[0]] == token[0] for each in opened):
                break
            else:
                yield QueryMistake(*token.span(), f"This {token[0]} closes nothing.", "")
    yield from (QueryMistake(*token.span(), f"This {token[0]} has no {_CLOSERS[token[0]]}.") for token in opened[-1:])


def _punctuation(found: list[Token]) -> Iterator[QueryMistake]:
    """Guesses, which count only if they make the query valid. The ends of lines are tried first."""
    ends = (pair for pair in pairwise(found) if pair[0].lastgroup in _VALUES and pair[1].lastgroup != "sign")
    for token, _ in sorted(ends, key=lambda pair: "\n" not in pair[0].string[pair[0].end() : pair[1].start()]):
        yield QueryMistake(*token.span(), f"A dot is missing after {token[0]}, to end its pattern.", f"{token[0]} .")
        yield QueryMistake(*token.span(), f"A semicolon is missing after {token[0]}.", f"{token[0]} ;")
    for token in found:
        if token[0] in ".,;":
            yield QueryMistake(*token.span(), f"A {token[0]} does not belong here.", " ")
            others = ".,;".replace(token[0], "")
            yield from (QueryMistake(*token.span(), f"This {token[0]} should be a {each}", each) for each in others)
    for token, after in pairwise(found):
        if token.lastgroup in _VALUES and after[0] in ".;}":
            yield QueryMistake(
                *token.span(), "This pattern needs a subject, a predicate and an object.", f"{token[0]} ?value"
            )
