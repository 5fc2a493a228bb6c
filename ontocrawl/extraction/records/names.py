"""The name in an element's text, without the subtitle, format or byline that pages set beside it."""

import re

from ontocrawl.extraction.records.clues import Clue, Sighting
from ontocrawl.extraction.records.general import ROOM
from ontocrawl.extraction.records.labelling import Mark
from ontocrawl.extraction.records.layout import Box, tidy
from ontocrawl.extraction.records.phrases import Words, unaccented, words
from ontocrawl.extraction.records.scan import MOST_RUNS, Scan
from ontocrawl.extraction.records.wording import Role
from ontocrawl.memo import Memo

RANK = re.compile(r"#\d{1,4}|\d{1,4}[.)]")
_NUMBERING = re.compile(r"#?\d{1,3}[.)]?")
_CLOSERS = ")]）】"
_REMARK = re.compile(r" ?[(\[（【]([^()\[\]（）【】]*)[)\]）】]$")
_ANNOUNCED = re.compile(r"(\w+) ?(?:[«“《](.+)[»”》]| [-–] (.+))")
_CUT_SHORT = re.compile(r" ?(\.\.\.|…)$")
_RESPONSIBILITY = re.compile(r" /( .*)?$")
_EMPHASIS = frozenset({"em", "i", "b", "strong", "mark", "font", "u", "sup", "sub", "bdi", "abbr", "cite"})


def _name_key(name: str) -> Words:
    """Equal for two ways of writing one name."""
    if name[-1:] in _CLOSERS:
        name = _REMARK.sub("", name) or name
    return words(name if name.isascii() else unaccented(name))


name_key = Memo(_name_key, ROOM).__getitem__


def name_in(scan: Scan, box: Box, clues: set[Clue], start: int) -> Sighting | None:
    """The name that a box holds from run `start` on."""
    layout, field = scan.layout, scan.wording.name_field
    end = min(box.end, start + MOST_RUNS)
    while start < end - 1 and _is_preamble(scan, box, start):
        start += 1
    if start >= end:
        return None
    end = _name_end(scan, box, start, end) if end > start + 1 else end
    raw = _in_full(layout.text(start, end), box)
    parsed = scan.parse(field, trimmed(scan, raw))
    return Sighting(field, parsed.values, raw, clues, start, end, box) if parsed else None


def trimmed(scan: Scan, name: str) -> str:
    """Less a closing "(Paperback)", the "Book" of "Book «Emma»", and the " / by whom" of a library's title."""
    if name[-1:] in _CLOSERS and (remark := _REMARK.search(name)) and remark.start():
        said = words(remark[1])
        if Role.VALUE in scan.wording.roles(said) or Role.KIND in scan.wording.whole(said):
            name = name[: remark.start()]
    if " /" in name and (cut := _RESPONSIBILITY.search(name)) and _names_people(scan, cut[1] or ""):
        name = name[: cut.start()]
    if (parts := _ANNOUNCED.fullmatch(name)) and Role.KIND in scan.wording.whole(words(parts[1])):
        name = parts[2] or parts[3]
    return name.strip(" ,;:|/–-") or name


def _names_people(scan: Scan, text: str) -> bool:
    said = words(text)
    return not said or text.endswith(".") or ";" in text or Role.KEYWORD in scan.wording.whole(said[:1])


def _is_preamble(scan: Scan, box: Box, at: int) -> bool:
    """A rank, a label, a badge, or text for screen readers."""
    layout = scan.layout
    parent, reading = layout.parents[at], scan.readings.get(at)
    if reading and at in scan.labels and reading.labels and reading.labels[0].claims:
        return reading.labels[0].mark is Mark.COLON
    if _voice(scan, box, at) == _voice(scan, box, at + 1):
        return False
    is_kind = bool(reading and reading.is_phrase and reading.marks)
    return bool(_NUMBERING.fullmatch(layout.texts[at])) or (
        parent is not box and (is_kind or scan.has_word(parent, "unseen"))
    )


def _voice(scan: Scan, holder: Box, at: int) -> Box:
    """The box that sets a run's style, where emphasis and marked search terms do not count."""
    box = scan.layout.parents[at]
    while box is not holder and box.parent and _is_emphasis(scan, box):
        box = box.parent
    return box


def _is_emphasis(scan: Scan, box: Box) -> bool:
    """A span without attributes counts too, in the midst of its parent's own text."""
    if box.tag in _EMPHASIS or scan.has_word(box, "highlight"):
        return True
    return box.tag == "span" and not box.element.attrs and box.parent in scan.layout.parents[box.end : box.end + 1]


def _name_end(scan: Scan, box: Box, start: int, end: int) -> int:
    """A name ends with its line, at a byline, or where another voice takes over for good."""
    layout = scan.layout
    end = min(end, layout.line_end(start, MOST_RUNS))
    voices = [_voice(scan, box, at) for at in range(start, end)]
    for at in range(start + 1, end):
        resumes = at + 1 < end and voices[at + 1 - start] == voices[0] and layout.texts[at + 1][0].isalnum()
        if _opens_byline(scan, at) or (voices[at - start] != voices[0] and not resumes):
            return at
    return end


def _opens_byline(scan: Scan, at: int) -> bool:
    reading, previous = scan.readings.get(at), scan.layout.parents[at - 1]
    if not reading or not reading.labels or previous.tag == "mark" or scan.has_word(previous, "highlight"):
        return False
    label = reading.labels[0]
    return (
        any(field.is_list for field, _ in label.claims)
        and label.mark is not Mark.LOOSE
        and label.start <= len(label.text) + 2
    )


def _in_full(name: str, box: Box) -> str:
    """A name that a listing has cut short is often whole in a tooltip or in the text of its picture."""
    cut = _CUT_SHORT.search(name) if name[-1] in ".…" else None
    if not cut or not cut.start():
        return name
    for holder in box.outwards():
        if not 0 < holder.end - holder.start <= MOST_RUNS:
            break
        described = [holder.element, *holder.element.select("[title], img[alt], [aria-label]")[:10]]
        texts = (tidy(each.attr(key) or "") for each in described for key in ("title", "alt", "aria-label"))
        if (whole := next((text for text in texts if text.startswith(name[: cut.start()])), name)) != name:
            return whole
    return name
