"""The code in a response: the whole of a source file, or the code blocks of a page."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import webencodings
from turbohtml import Element, Node, Text

from ontocrawl.errors import OntologyError
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.patterns import compile_linear
from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import DCTERMS, OC, RDF, Facts, Term, iri, literal, mint
from ontocrawl.web.messages import Response

MAX_BLOCKS = 500
_MEASURED_CHARACTERS = 100_000


@dataclass(frozen=True)
class Code:
    """A source file or a code block."""

    text: str
    """With plain line ends, and no space at the end of a line or around the whole."""
    original: bytes | None = None
    """A source file, byte for byte."""

    @cached_property
    def digest(self) -> str:
        return sha256(self.text.encode(errors="replace")).hexdigest()[:32]

    @property
    def term(self) -> Term:
        return mint("code", self.digest)


def file_name(response: Response) -> PurePosixPath:
    """The name that a browser would save it under. It is the server's word, so not yet safe to use."""
    from email.message import Message  # It is slow to import, and most ontologies ask for no files.

    header = Message()
    header["Content-Disposition"] = response.header("content-disposition")
    return PurePosixPath(header.get_filename() or unquote(response.url.partition("?")[0]))


class FileExtractor:
    """Finds and measures the code in a page, if the ontology gives some concept an oc:fileExtension."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._extensions = {text.lstrip(".").lower() for text in texts(domain, OC.fileExtension)}
        self._block, self._gutter = (", ".join(texts(domain, name)) for name in (OC.codeBlock, OC.codeGutter))
        patterns = {*texts(domain, OC.codePattern), *texts(domain, OC.foreignPattern)}
        self._patterns = {literal(text): _compile(text) for text in sorted(patterns)}

    def extract(self, page: Page, facts: Facts) -> None:
        for code in self.pieces(page):
            sample = code.text[:_MEASURED_CHARACTERS].encode(errors="replace")
            fits = [term for term, pattern in self._patterns.items() if pattern.search(sample)]
            if code.original is not None:
                facts.add(page.term, OC.hasSourceFile, code.term)
                facts.add(page.term, OC.servedAs, literal(_extension(page.response)))
            elif fits:
                facts.add(page.term, OC.hasCodeBlock, code.term)
            else:
                continue
            if facts.first(code.term):
                self._describe(code, fits, facts)

    def pieces(self, page: Page) -> Iterator[Code]:
        if not self._extensions:
            return
        response = page.response
        # A code host shows a source file as a page, under the file's own name.
        if "html" not in response.media_type and _extension(response) in self._extensions:
            yield Code(_tidy(webencodings.decode(response.body, response.charset or "utf-8")[0]), response.body)
        elif page.is_html:
            yield from (Code(_tidy(self._text(block))) for block in islice(self._blocks(page), MAX_BLOCKS))

    def _blocks(self, page: Page) -> Iterator[Element]:
        """Outermost ones only, so that no text is read twice."""
        for block in page.document.select(self._block):
            if not (isinstance(block.parent, Element) and block.parent.closest(self._block)):
                yield block

    def _text(self, block: Element) -> str:
        parts, gutters = [], set(block.select(self._gutter))
        pending: list[Node | str] = [block]
        while pending:
            node = pending.pop()
            if isinstance(node, str | Text):
                parts.append(node if isinstance(node, str) else node.text)
            elif isinstance(node, Element) and node not in gutters:
                if node.tag == "br" or (node.tag in ("div", "li") and not node.select_one("br, div, li")):
                    pending.append("" if node.text.endswith("\n") else "\n")
                pending += reversed(list(node.children))
        return "".join(parts).replace("\N{NO-BREAK SPACE}", " ")

    def _describe(self, code: Code, fits: list[Term], facts: Facts) -> None:
        lines = sum(map(bool, code.text.split("\n")))
        facts.describe(code.term, {RDF.type: OC.Code, OC.digest: literal(code.digest), OC.lineCount: literal(lines)})
        facts.add_all(code.term, OC.fitsPattern, fits)
        facts.add_all(code.term, DCTERMS.subject, map(iri, self._lexicon.count(code.text[:_MEASURED_CHARACTERS])))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._domain)


def _extension(response: Response) -> str:
    return file_name(response).suffix[1:].lower()


def _tidy(text: str) -> str:
    return textwrap.dedent("\n".join(line.rstrip() for line in text.splitlines())).strip("\n")


def _compile(text: str) -> Any:
    try:
        return compile_linear(f"(?m){text}".encode())
    except ValueError as error:
        raise OntologyError(f"The code pattern {text!r} is not a regular expression in RE2's syntax.") from error
