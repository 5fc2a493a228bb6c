"""Finds where a query that does not parse went wrong. Oxigraph only says how far it got, which is often the end."""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from itertools import islice, pairwise
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*) | (?P<iri><[^<>"\s]*>)
    | (?P<string>"{3}(?s:.*?)"{3} | '{3}(?s:.*?)'{3} | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
    | (?P<variable>[?$]\w+) | (?P<name>[\w-]*:(?:[\w:%-]|\.(?=\w))*) | (?P<number>\d[\w.]*\b|\d) | (?P<tag>@[\w-]+)
    | (?P<word>\w+) | (?P<sign>[^ \t\r\n])""",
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
_MOST_REPAIRS = 300

Token = re.Match[str]


class QueryMistake(NamedTuple):
    """A stretch of a query, what is wrong with it, and perhaps what should stand there."""

    start: int
    end: int
    message: str
    fix: str | None = None
    severity: str = "error"


def tokens(query: str) -> list[Token]:
    return [token for token in _TOKEN.finditer(query) if token.lastgroup != "comment"]


def likely_mistake(query: str, prefixes: Collection[str], is_valid: Callable[[str], bool]) -> QueryMistake | None:
    """A small repair that makes the query valid; else the first token that cannot be right."""
    found = tokens(query)
    suspects = [*_stray_tokens(found, prefixes), *_unpaired_brackets(found)]
    repairs = islice((each for each in (*suspects, *_punctuation(found)) if each.fix is not None), _MOST_REPAIRS)
    working = (each for each in repairs if is_valid(f"{query[: each.start]}{each.fix}{query[each.end :]}"))
    return next(working, None) or next(iter(suspects), None)


def _stray_tokens(found: list[Token], prefixes: Collection[str]) -> Iterator[QueryMistake]:
    known = {*prefixes, "_", *(name[0][:-1] for word, name in pairwise(found) if word[0].upper() == "PREFIX")}
    variables = {token[0][1:] for token in found if token.lastgroup == "variable"}
    for token in found:
        text, (prefix, _, local) = token[0], token[0].partition(":")
        if text in ('"', "'"):
            yield QueryMistake(*token.span(), "This quote is not closed on its line.")
        elif token.lastgroup == "sign" and not text.isascii():
            yield QueryMistake(
                *token.span(), "SPARQL has no such character. Pasted text often has odd quotes and spaces."
            )
        elif token.lastgroup == "name" and prefix in ("http", "https", "urn") and prefix not in known:
            yield QueryMistake(*token.span(), "An IRI needs angle brackets around it: <…>.")
        elif token.lastgroup == "name" and prefix not in known:
            similar = next((f"{each}:{local}" for each in get_close_matches(prefix, sorted(known), 1)), None)
            yield QueryMistake(*token.span(), f"The prefix {prefix}: is not declared.{did_you_mean(similar)}", similar)
        elif token.lastgroup == "word" and text.upper() not in _KEYWORDS:
            keyword = next(iter(get_close_matches(text.upper(), _KEYWORDS, 1, 0.75)), None)
            similar = f"?{text}" if text in variables else keyword
            advice = did_you_mean(similar) or " A variable starts with ?, a term has a prefix, and text has quotes."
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


def did_you_mean(similar: str | None) -> str:
    return f" Did you mean {similar}?" if similar else ""
