"""Publishers, as catalogues and shops write them: "London : Chapman & Hall, 1861" or "Tor; 1st edition (May 2010)"."""

import re
from collections.abc import Iterable

from ontocrawl.extraction.values.base import Found
from ontocrawl.extraction.values.date import DateReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.organization import PUNCTUATION, OrganizationReader

_IMPRINT = re.compile(r"\[?[^\W\da-z][^:\d]{1,58}? ?: ([^:]{2,100}?), ?\[?(?:c|©|cop\. ?)? ?(?:1[5-9]|20)\d\d\b")
_WITHOUT_COLON = re.compile(r"[^,]+, ([^\W\da-z][^,\d]{1,60}?),? (?:1[5-9]|20)\d\d\b")
_PLACE = re.compile(r"^[^:]{2,60}? ?: (?=\S)")
_YEAR = re.compile(r"[,，/ ]+\[?(?:c|©|℗|cop\. ?|impr\. )? ?\d{4}\b.*")
_HAS_YEAR = re.compile(r"\d{4}")


class ImprintReader(OrganizationReader):
    """Reads a publisher's name without the place before it and the year after it."""

    def prepare(self) -> None:
        super().prepare()
        self._places = frozenset(self.readers.words("place"))
        self._dates = DateReader(self.field, self.readers)

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        is_placed = text.partition(":")[0].partition(",")[0] in self._places
        imprint = _IMPRINT.match(text) if ": " in text else _WITHOUT_COLON.match(text) if is_placed else None
        is_sure = is_placed or " : " in text
        found = self.convert(imprint[0], locale) if imprint and is_sure else None
        return [found._replace(start=imprint.start(1), end=imprint.end(1))] if imprint and found else []

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        if any(date.start < 4 for date in self._dates.spot(text, locale)):
            return None
        name = text.replace("\n", " ").strip(PUNCTUATION)
        if " : " in name or (": " in name and _HAS_YEAR.search(name)):
            name = _PLACE.sub("", name)
        found = super().convert(name, locale)
        pieces = _YEAR.sub("", str(found.values[0])).split(", ") if found else []
        return super().convert(", ".join(piece for piece in pieces if piece not in self._places), locale)

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        is_imprint = ":" in text or _HAS_YEAR.search(text)
        return self.convert(text, locale) if is_imprint else super().exact(text, locale)
