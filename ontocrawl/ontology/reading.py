"""Reading one ontology file in any syntax that Protégé saves. The content decides, since `.owl` says nothing."""

import io
import re
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.document import Document, Parsed, syntax_error

_OPENING = re.compile(
    rb"""(?:\xef\xbb\xbf)? (?:\s|\#[^\r\n]*+)*+
    (?: (?P<html> <!(?i:doctype\s+html) | <(?i:html)[\s>] )
      | (?P<xml> <[?!] | <[\w:.-]+\s )
      | (?P<json> \{ | \[\s*\{ )
      | (?P<ofn> (?:Prefix|Ontology)\s*\( )
      | (?P<omn> (?:Prefix|Ontology|Class): )
    )?""",
    re.VERBOSE,
)
_STOP_BEFORE_BRACKET = re.compile(
    r"""("{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|<[^\s<>]*>|#.*)"""
    r"|\.(?=\s*\])"
)


def read_document(path: Path, base: str | None = None) -> Document:
    """`base` is what relative IRIs resolve against, if not the file's own address."""
    try:
        quads, prefixes = _parse(path.read_bytes(), base or path.absolute().as_uri())
    except OSError as error:
        raise OntologyError(f"Cannot read {path}: {error.strerror}.") from error
    except SyntaxError as error:
        place = f"{path}, line {error.lineno}" if error.lineno else path
        raise OntologyError(f"{place}: {error.msg.rstrip('.')}.") from error
    return Document(path, quads, prefixes)


def _parse(content: bytes, base: str) -> Parsed:
    opening = _OPENING.match(content)
    match syntax := opening and opening.lastgroup:
        case "html":
            raise syntax_error("this is a web page, not an ontology. Download the raw file")
        case "xml":
            return _xml(content, base)
        case "json":
            return _json_ld(_text(content), base)
        case "ofn" | "omn":
            from ontocrawl.ontology.owl_syntaxes import read_functional, read_manchester

            return (read_functional if syntax == "ofn" else read_manchester)(_text(content))
        case _:
            return _turtle(_text(content), base)


def _text(content: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise syntax_error("this is not UTF-8 text. Save the file as UTF-8", line) from error


def _turtle(text: str, base: str) -> Parsed:
    try:
        return _rdf(text, RdfFormat.TURTLE, base)
    except SyntaxError:
        # Protégé lets a full stop end the last statement inside [ ], and the OWL 2 Primer has one.
        return _rdf(_STOP_BEFORE_BRACKET.sub(lambda at: at[1] or " ", text), RdfFormat.TURTLE, base)


def _json_ld(text: str, base: str) -> Parsed:
    try:
        quads, prefixes = _rdf(text, RdfFormat.JSON_LD, base)
    except SyntaxError as error:
        if "remote context" not in error.msg:
            raise
        raise syntax_error("its @context is a URL, which is never downloaded. Paste the context in") from error
    # Protégé saves the ontology as a named graph.
    return [Quad(quad.subject, quad.predicate, quad.object) for quad in quads], prefixes


def _xml(content: bytes, base: str) -> Parsed:
    from ontocrawl.ontology.plain_xml import plain_xml

    xml = plain_xml(content, base)
    if xml.is_owl_xml:
        from ontocrawl.ontology.owl_syntaxes import read_owl_xml

        return read_owl_xml(xml.text)[0], xml.prefixes
    lines = _Lines(xml.text)
    try:
        return _rdf(lines, RdfFormat.RDF_XML, base)[0], xml.prefixes
    except SyntaxError as error:
        raise syntax_error(error.msg, error.lineno or lines.number) from error


class _Lines(io.BytesIO):
    """Hands the RDF/XML parser a line at a time, because its errors do not say where it stopped."""

    def __init__(self, text: str) -> None:
        super().__init__(text.encode())

    def read(self, size: int | None = -1, /) -> bytes:
        return self.readline(size)

    @property
    def number(self) -> int:
        return self.getvalue().count(b"\n", 0, max(self.tell() - 1, 0)) + 1


def _rdf(source: str | io.BytesIO, syntax: RdfFormat, base: str) -> Parsed:
    parser = parse(source, syntax, base_iri=base, rename_blank_nodes=True)
    try:
        return list(parser), parser.prefixes
    except SyntaxError as error:
        reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        raise syntax_error(f"not valid {syntax.name}: {reason}", error.lineno) from error
