"""The name of the thing that a page as a whole is about, from its headings and its title."""

import re
from collections.abc import Iterator

from turbohtml import Document, Element

from ontocrawl.observe.records.clues import NOWHERE, Clue, Sighting
from ontocrawl.observe.records.layout import HEADINGS, tidy
from ontocrawl.observe.records.names import name_in, name_key, trimmed
from ontocrawl.observe.records.phrases import Words, words
from ontocrawl.observe.records.scan import Scan
from ontocrawl.observe.records.wording import Role

_SEPARATOR = re.compile(r" [-–—/>«»·•~]+ | ?[|｜_] ?| ?::? |[：,，(\[（【《》]|(?<=[^\x00-\u2e7f])-")
_STRONG_SEPARATOR = re.compile(r" [-–—>«»·•~]+ | ?[|｜] ?| :: ")
_MOST_HEADINGS = 60
_LONGEST_TITLE = 400


class PageTitle:
    def __init__(self, scan: Scan, document: Document, host: str, site_name: str) -> None:
        self._scan = scan
        title = document.find("title")
        self.text = tidy(title.text)[:_LONGEST_TITLE] if title else ""
        self._host = "".join(words(host.removeprefix("www.")))
        self._labels = {"".join(words(label)) for label in host.split(".")[:-1] if len(label) > 3}
        self._site_name = name_key(site_name)
        self._words: Words = ()
        self._bounds = {0}
        self._opening = 0
        for part in _SEPARATOR.split(self.text):
            said = name_key(part) if part.strip() else ()
            if len(self._words) == self._opening and self.is_site(said):
                self._opening += len(said)
            self._words += said
            self._bounds.add(len(self._words))
        by = (each for each in scan.wording.phrases.within(self._words) if each.meaning.role is Role.KEYWORD)
        self._bounds |= {
            each.start
            for each in by
            if each.meaning.field
            and each.meaning.field.is_list
            and each.meaning.language in ("en", scan.locale.language)
        }
        self._spaced = f" {' '.join(self._words)} "

    def is_site(self, said: Words) -> bool:
        joined = "".join(said)
        return bool(said) and (said == self._site_name or joined == self._host or joined in self._labels)

    def mentions(self, said: Words) -> bool:
        return bool(said) and f" {' '.join(said)} " in self._spaced

    def clues(self, name: str) -> set[Clue]:
        """How a name agrees with the title."""
        said = name_key(name)
        clues = {Clue.SITE_NAME} if self.is_site(said) else set()
        at = self._spaced.find(f" {' '.join(said)} ") if said else -1
        if at >= 0:
            start = self._spaced.count(" ", 0, at)
            clues.add(Clue.IN_PAGE_TITLE)
            if start + len(said) in self._bounds and (start in self._bounds or len(said) > 1):
                clues.add(Clue.TITLE_SEGMENT)
                clues |= {Clue.OPENS_TITLE} if start == self._opening else set()
        return clues

    def own_part(self, title: str) -> str:
        """The first part of a title that is not the site's name."""
        parts = [part.strip() for part in _STRONG_SEPARATOR.split(title)]
        part = next((each for each in parts if each and not self.is_site(name_key(each))), "")
        head, colon, rest = part.partition(": ")
        if colon and self.is_site(name_key(head)):
            part = rest
        head, colon, rest = part.rpartition(": ")
        return trimmed(self._scan, head if colon and self.is_site(name_key(rest)) else part) if part else ""


def own_names(scan: Scan, title: PageTitle) -> list[int]:
    """Where the headings begin that agree with the page's title, and that are not links to other pages."""
    layout = scan.layout
    starts = (start for start, end in map(layout.span, layout.root.iter_elements(("h1", "h2"))) if start < end)
    agreeing = (at for at in starts if Clue.TITLE_SEGMENT in title.clues(layout.texts[at]) and not layout.link(at))
    return list(agreeing)[:1]


def sight_names(scan: Scan, title: PageTitle, outside: bytearray, first_value: int) -> Iterator[Sighting]:
    """The names that the page could have, among the runs that are `outside` its listings."""
    field = scan.wording.shape.name_field
    found = []
    for element, clues in _prominent(scan, title, outside).items():
        name = name_in(scan, element, clues, scan.layout.span(element)[0])
        if name and not (name.raw.endswith(":") and name.end == scan.layout.span(element)[1]):
            found.append(name)
    found.sort(key=lambda each: each.start)
    above = [each for each in found if each.start < first_value and not _is_section(scan, each)]
    if above:
        above[-1].clues.add(Clue.ABOVE_VALUES)
    for sighting in found:
        sighting.clues |= title.clues(str(sighting.values[0]))
        if _is_section(scan, sighting):
            sighting.clues.add(Clue.COUNTER_KEYWORD)
        if Clue.IN_PAGE_TITLE not in sighting.clues and title.text and scan.layout.link(sighting.start):
            sighting.clues.add(Clue.LINKS_AWAY)
        if sighting.element and _links_home(scan, sighting):
            sighting.clues.add(Clue.SITE_NAME)
        if not sighting.clues <= {Clue.HEADING, Clue.NAME_CLASS, Clue.COUNTER_KEYWORD, Clue.IN_PAGE_TITLE, Clue.ALONE}:
            yield sighting
    own = title.own_part(title.text)
    if parsed := scan.values.parse(field, own, scan.locale):
        yield Sighting(field, parsed.values, own, {Clue.PAGE_TITLE}, NOWHERE, NOWHERE)


def _prominent(scan: Scan, title: PageTitle, outside: bytearray) -> dict[Element, set[Clue]]:
    layout, field = scan.layout, scan.wording.shape.name_field
    marked: list[tuple[Element, Clue]] = [*scan.marked_names.items()]
    marked += [
        (each, Clue.TOP_HEADING if each.tag == "h1" else Clue.HEADING) for each in layout.root.iter_elements(HEADINGS)
    ]
    for element, hint in scan.hints:
        if (
            field in hint.fields
            and field not in hint.against
            and layout.spans[element][1] - layout.spans[element][0] < 5
        ):
            marked.append((element, Clue.OWN_NAME_CLASS if hint.lists & {"kind", "product"} else Clue.NAME_CLASS))
    marked += [
        (layout.parents[at], Clue.ALONE)
        for at, text in enumerate(layout.texts)
        if text in title.text and len(text) > 2 and layout.span(layout.parents[at])[0] == at and not layout.link(at)
    ]
    found: dict[Element, set[Clue]] = {}
    at_run: dict[int, Element] = {}
    for element, clue in marked:
        start, end = layout.span(element)
        if (
            start < end
            and outside[start]
            and (start in at_run or len(at_run) < _MOST_HEADINGS or clue is not Clue.HEADING)
        ):
            found.setdefault(at_run.setdefault(start, element), set()).add(clue)
    return found


def _is_section(scan: Scan, name: Sighting) -> bool:
    """ "Product details" and "Search results" head a part of a page, and name nothing."""
    said = words(name.raw)
    found = scan.wording.phrases.within(said)
    covered = sum(
        end - start for start, end, meaning in found if meaning.role is Role.COUNTER and meaning.field is name.field
    )
    reading = scan.readings.get(name.start)
    is_term = reading is not None and reading.is_phrase and name.end - name.start == 1
    return (
        is_term
        or covered == len(said)
        or covered > 1
        or bool(
            reading
            and reading.labels
            and reading.labels[0].claims
            and reading.labels[0].mark.name == "LEAD_IN"
            and reading.labels[0].start < 5
            and name.raw[0].islower()
        )
    )


def _links_home(scan: Scan, name: Sighting) -> bool:
    link = scan.layout.link(name.start)
    return link is not None and bool(re.fullmatch(r"(https?://[^/]+/?|/|\./)(index\.\w+)?", link.attr("href") or ""))
