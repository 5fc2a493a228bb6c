"""A page's title, and how a name agrees with it."""

import re
from functools import lru_cache

from turbohtml import Document

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.extraction.records.layout import tidy
from ontocrawl.extraction.records.markup import key
from ontocrawl.extraction.records.names import name_key, trimmed
from ontocrawl.extraction.records.phrases import Words
from ontocrawl.extraction.records.scan import Scan
from ontocrawl.extraction.records.wording import Role

_SEPARATOR = re.compile(r" [-–—/>«»·•~]+ | ?[|｜_] ?| ?::? |[：,，(\[（【《》]|(?<=[^\x00-\u2e7f])-")
_STRONG_SEPARATOR = re.compile(r" [-–—>«»·•~]+ | ?[|｜] ?| :: ")
_LONGEST_TITLE = 400
_MENTIONED = frozenset({Clue.IN_PAGE_TITLE})
_SEGMENT = _MENTIONED | {Clue.TITLE_SEGMENT}
_OPENING = _SEGMENT | {Clue.OPENS_TITLE}


class PageTitle:
    def __init__(self, scan: Scan, document: Document, host: str, site_name: str) -> None:
        self._scan = scan
        title = document.find("title")
        self.text = tidy(title.text)[:_LONGEST_TITLE] if title else ""
        self._site_names = _site_names(host) | {key(site_name)} - {""}
        said: Words = ()
        self._bounds = {0}
        """The numbers of the words at which a part of the title begins or ends."""
        self._opening = 0
        for part in map(name_key, _SEPARATOR.split(self.text)):
            self._opening += len(part) if len(said) == self._opening and self.is_site(part) else 0
            said += part
            self._bounds.add(len(said))
        for start, _, (role, field, language) in scan.wording.phrases.within(said):
            if role is Role.KEYWORD and field and field.is_list and language in ("en", scan.locale.language):
                self._bounds.add(start)
        self._spaced = f" {' '.join(said)} "

    def is_site(self, said: Words) -> bool:
        return "".join(said) in self._site_names

    def mentions(self, said: Words) -> bool:
        return bool(said) and f" {' '.join(said)} " in self._spaced

    def clues(self, name: str) -> frozenset[Clue]:
        said = name_key(name)
        clues: frozenset[Clue] = frozenset()
        if said and (at := self._spaced.find(f" {' '.join(said)} ")) >= 0:
            start = self._spaced.count(" ", 0, at)
            is_segment = start + len(said) in self._bounds and (start in self._bounds or len(said) > 1)
            clues = _MENTIONED if not is_segment else _OPENING if start == self._opening else _SEGMENT
        return clues | {Clue.SITE_NAME} if self.is_site(said) else clues

    def own_part(self, title: str) -> str:
        """The first part of a title that is not the site's name."""
        parts = (part.strip() for part in _STRONG_SEPARATOR.split(title))
        part = next((each for each in parts if each and not self.is_site(name_key(each))), "")
        pieces = [piece for piece in part.split(": ") if not self.is_site(name_key(piece))]
        return trimmed(self._scan, ": ".join(pieces)) if any(pieces) else ""


@lru_cache(1000)
def _site_names(host: str) -> frozenset[str]:
    labels = [label for label in host.split(".")[:-1] if len(label) > 3]
    return frozenset(map(key, (host.removeprefix("www."), *labels))) - {""}
