"""Reading one ontology file in any syntax that Protégé saves. The content decides, since `.owl` says nothing."""

import io
import re
from pathlib import Path

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.io.document import Document, Parsed, syntax_error
from ontocrawl.ontology.io.rdf_syntaxes import read_json_ld, read_rdf_xml, read_turtle

_OPENING = re.compile(
    rb"""(?:\xef\xbb\xbf)? (?:\s|\#[^\r\n]*+)*+
    (?: (?P<html> <!(?i:doctype\s+html) | <(?i:html)[\s>] )
      | (?P<xml> <[?!] | <[\w:.-]+\s | \xff\xfe<\0\? | \xfe\xff\0<\0\? )
      | (?P<json> \{ | \[\s*\{ )
      | (?P<ofn> (?:Prefix|Ontology)\s*\( )
      | (?P<omn> (?:Prefix|Ontology|Class): )
      | (?P<obo> format-version: | \[Term\] )
    )?""",
    re.VERBOSE,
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
            return read_json_ld(_text(content), base)
        case "ofn" | "omn" | "obo":
            from ontocrawl.ontology.io.owl_syntaxes import read_functional, read_manchester, read_obo

            return {"ofn": read_functional, "omn": read_manchester, "obo": read_obo}[syntax](_text(content))
        case _:
            return read_turtle(_text(content), base)


def _text(content: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise syntax_error("this is not UTF-8 text. Save the file as UTF-8", line) from error


def _xml(content: bytes, base: str) -> Parsed:
    from ontocrawl.ontology.io.plain_xml import plain_xml

    xml = plain_xml(content, base)
    if xml.is_owl_xml:
        from ontocrawl.ontology.io.owl_syntaxes import read_owl_xml

        return read_owl_xml(xml.text)[0], xml.prefixes
    return read_rdf_xml(xml.text, base)[0], xml.prefixes
