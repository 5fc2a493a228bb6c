"""What a page's meta tags say of its own record: OpenGraph, Dublin Core and citation tags."""

import re

from turbohtml import Document

from ontocrawl.extraction.records.clues import Clue, Sighting
from ontocrawl.extraction.records.embedded import stated
from ontocrawl.extraction.records.layout import tidy
from ontocrawl.extraction.records.markup import key
from ontocrawl.extraction.records.phrases import words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.wording import Role
from ontocrawl.ontology.shape import Field, ValueType

_SEPARATOR = re.compile(r"[:._]")


class Tags:
    def __init__(self, scan: Scan, document: Document) -> None:
        self._scan = scan
        self._markup = scan.kit.markup
        self._texts: dict[tuple[str, Field], list[str]] = {}
        self._describing = set(self._markup.citation_prefixes)
        """The prefixes whose tags describe a thing. Others may describe the page, with its webmaster as the author."""
        self.clues: set[Clue] = set()
        self.currency = ""
        self.site_name = ""
        for meta in document.iter_elements("meta"):
            tag = self._markup.tag.fullmatch((meta.attr("property") or meta.attr("name") or "").lower())
            if tag and (content := tidy(meta.attr("content") or "")):
                self._read(tag[1], tag[2].removesuffix(":amount"), content)

    def sightings(self) -> list[Sighting]:
        found = []
        for (prefix, field), texts in self._texts.items():
            # A name in OpenGraph is written for sharing, and often has the author or the shop in it.
            is_firm = prefix in self._describing and (field is not self._scan.wording.name_field or prefix != "og")
            found.append(stated(self._scan, field, texts, Clue.META_RECORD if is_firm else Clue.META))
        return [each for each in found if each]

    def _read(self, prefix: str, name: str, content: str) -> None:
        field = self._markup.field(name)
        if key(name) == "sitename":
            self.site_name = content
        elif name == "type" and (clue := self._markup.type_clue(_SEPARATOR.split(content))):
            self.clues.add(clue)
            self._describing |= {prefix} if clue is Clue.DECLARED_TYPE else set()
        elif field and field.value_type is ValueType.CURRENCY:
            self.currency = self.currency or self._scan.kit.values.money.declared(content)
        elif field:
            self._texts.setdefault((prefix, field), []).append(content)
            self._describing |= {prefix} if field.value_type in (ValueType.ISBN, ValueType.MONEY) else set()
        elif prefix in self._markup.citation_prefixes and Role.FOREIGN in self._scan.wording.roles(words(name)):
            self.clues.add(Clue.OTHER_TYPE)
