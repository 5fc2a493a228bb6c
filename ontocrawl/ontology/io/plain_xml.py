"""XML as Protégé writes it, reduced to the subset that the RDF and OWL parsers read.

They know only UTF-8 and few entities, and the OWL/XML one ignores xml:base. Each element stays on its line, so that
their errors point into the user's file.
"""

import re
from dataclasses import dataclass
from xml.parsers import expat
from xml.sax.saxutils import escape

from ontocrawl.ontology.io.document import syntax_error
from ontocrawl.ontology.names import BUILT_IN_PREFIXES

MAX_NESTING = 200
"""The OWL parsers recurse, and a stack overflow in them would end the process."""


@dataclass(frozen=True)
class PlainXml:
    """An XML file as simplified text, with its prefixes."""

    text: str
    prefixes: dict[str, str]
    is_owl_xml: bool


def plain_xml(content: bytes, base: str) -> PlainXml:
    # Blank lines before the declaration are not XML, but they are what a paste leaves.
    body = content.lstrip()
    rewriter = _Rewriter(base, skipped_lines=content.count(b"\n", 0, len(content) - len(body)))
    try:
        rewriter.parser.Parse(body, True)
    except expat.ExpatError as error:
        raise syntax_error(f"not valid XML: {expat.ErrorString(error.code)}", rewriter.source_line) from error
    except (LookupError, ValueError) as error:
        raise syntax_error(f"cannot be read as XML: {error}", rewriter.source_line) from error
    return PlainXml("".join(rewriter.parts), rewriter.prefixes, rewriter.is_owl_xml)


class _Rewriter:
    def __init__(self, base: str, skipped_lines: int) -> None:
        self.parts: list[str] = []
        self.prefixes: dict[str, str] = {}
        self.is_owl_xml = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self._base = base
        self._skipped_lines = skipped_lines
        self._line = 1
        self._opened: list[int] = []

    @property
    def source_line(self) -> int:
        return self.parser.CurrentLineNumber + self._skipped_lines

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self.parts:
            self._read_root(name, attributes)
        if self.is_owl_xml:
            attributes = self._with_full_iris(name, attributes)
        if len(self._opened) == MAX_NESTING:
            raise ValueError(f"elements are nested more than {MAX_NESTING} deep")
        written = "".join(f' {key}="{escape(value, {chr(34): "&quot;"})}"' for key, value in attributes.items())
        self.parts.append(f"<{name}{written}{self._catch_up()}>")
        self._opened.append(len(self.parts))

    def _text(self, text: str) -> None:
        self._line += text.count("\n")
        self.parts.append(escape(text))

    def _end(self, name: str) -> None:
        start = self._opened.pop()
        if self.is_owl_xml and name in ("IRI", "AbbreviatedIRI", "Import"):
            text = "".join(self.parts[start:]).strip()
            self.parts[start:] = [self._expanded(text) if name == "AbbreviatedIRI" else self._resolved(text)]
            if name == "AbbreviatedIRI":
                name, self.parts[start - 1] = "IRI", self.parts[start - 1].replace(name, "IRI")
        if len(self.parts) == start and name != "Literal":
            self.parts[-1] = self.parts[-1][:-1] + "/>"
        else:
            self.parts.append(f"</{name}>")

    def _catch_up(self) -> str:
        """The newlines that were in comments, the DOCTYPE or between attributes."""
        behind = max(self.source_line - self._line, 0)
        self._line += behind
        return "\n" * behind

    def _read_root(self, name: str, attributes: dict[str, str]) -> None:
        self.is_owl_xml = name == "Ontology" and "rdf:about" not in attributes
        self._base = attributes.get("xml:base") or attributes.get("ontologyIRI") or self._base
        if not self.is_owl_xml:
            self.prefixes = {key[6:]: iri for key, iri in attributes.items() if key.partition(":")[0] == "xmlns"}

    def _with_full_iris(self, name: str, attributes: dict[str, str]) -> dict[str, str]:
        if name == "Prefix":
            self.prefixes[attributes.get("name", "")] = attributes.get("IRI", "")
        elif "abbreviatedIRI" in attributes:
            return {"IRI": self._expanded(attributes["abbreviatedIRI"])}
        elif "IRI" in attributes:
            return {"IRI": self._resolved(attributes["IRI"])}
        return attributes

    def _resolved(self, iri: str) -> str:
        # Protégé writes whatever follows the base, such as "/Name", and reads it back by joining, not resolving.
        base = self._base.removesuffix("#") if iri.startswith("#") else self._base
        return iri if re.match(r"[A-Za-z][\w+.-]*:", iri) else base + iri

    def _expanded(self, abbreviated: str) -> str:
        prefix, _, name = abbreviated.partition(":") if ":" in abbreviated else ("", "", abbreviated)
        if not (namespace := self.prefixes.get(prefix) or BUILT_IN_PREFIXES.get(prefix)):
            raise ValueError(f"the prefix {prefix}: is not declared")
        return namespace + name
