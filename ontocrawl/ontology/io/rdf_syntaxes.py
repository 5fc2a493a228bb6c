"""Turtle, RDF/XML and JSON-LD through Oxigraph, with the slips allowed that Protégé allows."""

import io
import re
from contextlib import suppress
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple, parse

from ontocrawl.ontology.io.document import Parsed, syntax_error
from ontocrawl.rdf import RDF, iri_of

_STOP_BEFORE_BRACKET = re.compile(
    r"""("{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|<[^\s<>]*>|#.*)"""
    r"|\.(?=\s*\])"
)
_UNFIT_FOR_IRI = re.compile(r"""[ "{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})""")


def read_turtle(text: str, base: str) -> Parsed:
    try:
        return _parse(text, RdfFormat.TURTLE, base)
    except SyntaxError:
        # A full stop may end the last statement inside [ ]. The OWL 2 Primer has one.
        return _forgiving(_STOP_BEFORE_BRACKET.sub(lambda at: at[1] or " ", text), RdfFormat.TURTLE, base)


def read_rdf_xml(text: str, base: str | None = None) -> Parsed:
    return _forgiving(text, RdfFormat.RDF_XML, base)


def read_json_ld(text: str, base: str) -> Parsed:
    try:
        quads, prefixes = _parse(text, RdfFormat.JSON_LD, base)
    except SyntaxError as error:
        if "remote context" not in error.msg:
            raise
        raise syntax_error("its @context is a URL, which is never downloaded. Paste the context in") from error
    # Protégé saves the ontology as a named graph.
    return [Quad(quad.subject, quad.predicate, quad.object) for quad in quads], prefixes


def _forgiving(text: str, syntax: RdfFormat, base: str | None) -> Parsed:
    """Parse, and mend what Protégé lets through: a space in an IRI, or a language tag such as "en_GB"."""
    try:
        return _parse(text, syntax, base)
    except SyntaxError:
        with suppress(ValueError):
            quads, prefixes = _parse(text, syntax, base, lenient=True)
            return [Quad(*map(_mended, quad.triple)) for quad in quads], prefixes  # type: ignore[arg-type]
        raise


def _mended(term: NamedNode | BlankNode | Literal | Triple) -> NamedNode | BlankNode | Literal | Triple:
    """A valid term in place of an invalid one. Raises ValueError if there is none."""
    if isinstance(term, NamedNode):
        return NamedNode(_UNFIT_FOR_IRI.sub(lambda at: quote(at[0]), term.value.strip(" ")))
    if isinstance(term, Literal) and term.datatype.value == iri_of(RDF.langString):
        return Literal(term.value, language=(term.language or "").replace("_", "-") or None)
    return term


def _parse(text: str, syntax: RdfFormat, base: str | None, *, lenient: bool = False) -> Parsed:
    source = _Lines(text) if syntax == RdfFormat.RDF_XML else text
    parser = parse(source, syntax, base_iri=base, rename_blank_nodes=True, lenient=lenient)
    try:
        return list(parser), parser.prefixes
    except SyntaxError as error:
        reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        line = source.number if isinstance(source, _Lines) else error.lineno
        raise syntax_error(f"not valid {syntax.name}: {reason}", line) from error


class _Lines(io.BytesIO):
    """Hands the RDF/XML parser a line at a time, because its errors do not say where it stopped."""

    def __init__(self, text: str) -> None:
        super().__init__(text.encode())

    def read(self, size: int | None = -1, /) -> bytes:
        return self.readline(size)

    @property
    def number(self) -> int:
        return self.getvalue().count(b"\n", 0, max(self.tell() - 1, 0)) + 1
