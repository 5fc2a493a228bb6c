"""Long text and lists: what stands under a heading, in an element named for the field, or in a run of paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from ontocrawl.extraction.dom import BLOCKS, HEADINGS, Box
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import Scan, first_class, has_words, is_passage
from ontocrawl.extraction.records.scorer import is_body
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import Field, ValueType

_HEADING_WORDS = 7
_MOST_EXTENTS = 12
"""Of each kind, for one field."""
_CLUTTER = frozenset({"aside", "button", "caption", "chrome", "comment", "filter", "footer", "form", "hidden", "nav"})
_HEADS = HEADINGS | {"dt"}
_ROWS = frozenset({"li", "tr"})
_INNER_NODES = 40
_PAIR_LENGTH = 60
_BYLINE_LENGTH = 90
_STOPS = tuple(".!?。”")

Extent = tuple[int, int]


@dataclass(slots=True)
class Line:
    """A paragraph, a heading, or a whole item of a list or row of a table."""

    start: int
    end: int
    block: Box
    style: tuple[str, ...]
    """The tags of its block and of those around it. The lines of one passage share them."""
    length: int
    is_link: bool
    is_heading: bool
    text: str | None = None


class Passages:
    """A page as lines, from which the candidates for long text and for lists are put together."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.lines = list(self._read_lines())
        self._line_at = [number for number, line in enumerate(self.lines) for _ in range(line.start, line.end)]
        self._line_at.append(len(self.lines))

    def candidates(self) -> Iterator[Candidate]:
        for field in filter(is_passage, self._scan.fields):
            found: dict[tuple[Extent, ...], Candidate | None] = {}
            for method, (start, end), label in (
                *self._headed(field),
                *self._named(field),
                *(self._runs(field) if self._may_guess(field) else ()),
            ):
                for kept, lines in self._selections(field, start, end):
                    key = tuple([(line.start, line.end) for line in lines])
                    if key not in found:
                        found[key] = self._candidate(field, method.partition(":")[0], lines)
                    if candidate := found[key]:
                        candidate.features |= {f"by:{method}", f"kept:{kept}"}
                        candidate.label = label or candidate.label
            yield from filter(None, found.values())

    def _may_guess(self, field: Field) -> bool:
        """A passage without heading or class name can only be taken for the first telling field of its kind."""
        terms = self._scan.terms
        telling = (each for each in terms.fields if is_passage(each) and terms.evidence(each) > 0)
        return field is next((each for each in telling if each.is_list == field.is_list), None)

    def _read_lines(self) -> Iterator[Line]:
        scan, layout, done = self._scan, self._scan.layout, 0
        for start, end in layout.lines(0, len(scan.texts)):
            if start < done:
                continue
            block = next((box for box in layout.parents[start].outwards() if box.tag in BLOCKS), layout.root)
            if row := _row_around(block, start):
                block, end = row, row.end
            done = end
            linked = sum(len(scan.texts[at]) for at in range(start, end) if layout.parents[at].link)
            length, above = scan.length(start, end), block.parent or block
            is_bold = length < 60 and layout.holder(start, end).tag in ("b", "strong")
            is_heading = block.tag in _HEADS or is_bold or (length < 40 and scan.texts[end - 1].endswith(":"))
            style = (block.tag, first_class(block), above.tag, first_class(above))
            yield Line(start, end, block, style, length, linked > 0.8 * length, is_heading)

    def _headed(self, field: Field) -> Iterator[tuple[str, Extent, str]]:
        """What follows a line that labels the field, up to the next heading that is no subheading."""
        scan, count = self._scan, 0
        for at, said in scan.mentions.items():
            number = self._line_at[at]
            line = self.lines[number]
            is_label = field in said.labels and len(said.words) <= _HEADING_WORDS and at - line.start < 2
            if not is_label or number + 1 == len(self.lines) or (count := count + 1) > _MOST_EXTENTS:
                continue
            start = line.end if line.length < 80 else at + 1
            holders = [box for box in line.block.outwards() if scan.length(start, max(start, box.end)) > 60]
            limit = holders[0].end if holders else len(scan.texts)
            following = self.lines[number + 1 : self._line_at[limit]]
            end = next((each.start for each in following if self._ends_section(field, each, line)), limit)
            yield "heading", (start, end), scan.texts[at]

    def _ends_section(self, field: Field, line: Line, heading: Line) -> bool:
        if line.length > 60:
            return False
        said = self._scan.mentions.get(line.start)
        if said and len(said.words) < 4 and any(is_passage(each) and each is not field for each in said.labels):
            return True
        if line.block.tag in HEADINGS and heading.block.tag in HEADINGS:
            return line.block.tag <= heading.block.tag
        return line.block.tag in ("h1", "h2") or (line.style == heading.style and line.is_heading)

    def _named(self, field: Field) -> Iterator[tuple[str, Extent, str]]:
        """Elements that are named for the field. Those named alike and near each other are also taken together."""
        alike: dict[tuple[str, ...], list[Box]] = defaultdict(list)
        for box, names in self._scan.class_names.items():
            if (mention := names.said.labels.get(field)) and mention.role is not PhraseRole.HEAD_WORD:
                alike[box.tag, first_class(box)].append(box)
        for boxes in list(alike.values())[:_MOST_EXTENTS]:
            for extent in _clusters([(box.start, box.end) for box in boxes])[:2]:
                yield "class", extent, ""

    def _runs(self, field: Field) -> Iterator[tuple[str, Extent, str]]:
        """The longest runs of lines in one style, and the lists, whatever they are called."""
        alike: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        for line in self.lines:
            if not line.is_link and not line.is_heading:
                alike[line.style].append(line)
        runs = []
        for lines in alike.values():
            for start, end in _clusters([(line.start, line.end) for line in lines]):
                inside = [line for line in lines if start <= line.start < end]
                runs.append((sum(line.length for line in inside), len(inside), (start, end)))
        longest = sorted(runs, reverse=True)[:2]
        for name, (_, _, extent) in zip(("run:longest", "run:second"), longest, strict=False):
            yield name, extent, ""
        lists = [] if is_body(field) else sorted(runs, key=lambda run: -min(run[1], 8) * min(run[0], 200))
        for _, _, extent in lists[: _MOST_EXTENTS // 2]:
            yield "run:list", extent, ""
        for _, _, extent in longest:
            box = self._scan.layout.holder(*extent)
            yield "run:element", (box.start, box.end), ""
            if wider := next((each for each in box.outwards() if each.end - each.start > box.end - box.start), None):
                yield "run:wider", (wider.start, wider.end), ""

    def _selections(self, field: Field, start: int, end: int) -> Iterator[tuple[str, tuple[Line, ...]]]:
        """An extent's lines less clutter, and several narrower choices among them."""
        if start >= end:
            return
        holder = self._scan.layout.holder(start, end)
        lines = self.lines[self._line_at[start] : self._line_at[end - 1] + 1]
        lines = [line for line in lines if (field.is_list or not line.is_link) and has_words(self._text(line))]
        clean = [line for line in lines if not self._is_clutter(line, holder)]
        # What marks most of the extent as an aside marks no line of it as clutter.
        if 3 * sum(line.length for line in clean) < sum(line.length for line in lines):
            clean = lines
        if is_body(field):
            clean = list(dropwhile(lambda line: line.is_heading or self._is_byline(line), clean))
        plain = [line for line in clean if not line.is_heading]
        styles: Counter[tuple[str, ...]] = Counter()
        for line in plain:
            styles[line.style] += min(line.length, 30 if field.is_list else 1000)
        if not styles:
            return
        style = styles.most_common(1)[0][0]
        yield "plain", tuple(plain)
        yield "style", tuple(line for line in plain if line.style == style)
        if not field.is_list:
            tagged = [line for line in plain if line.style[0] == style[0]]
            inner = (each for each in clean if tagged[0].start <= each.start <= tagged[-1].start)
            yield "with-headings", tuple(each for each in inner if each.style[0] != "div" or each.style[0] == style[0])

    def _is_byline(self, line: Line) -> bool:
        """True for a short line that is no sentence, and has a date or the label of a person."""
        if line.length > _BYLINE_LENGTH or (text := self._text(line)).endswith(_STOPS):
            return False
        scan = self._scan
        dates = (field for field in scan.terms.fields if field.value_type is ValueType.DATE)
        labels = (field for field, each in scan.said(text).labels.items() if each.fit is not PhrasePlace.WITHIN)
        return any(field.value_type is ValueType.PERSON for field in labels) or any(
            "-" in str(each.values[0]) for field in dates for each in scan.find(field, text)
        )

    def _is_clutter(self, line: Line, holder: Box) -> bool:
        """True if a line is another field's label and value, or lies in an aside or the like within the holder."""
        said = self._scan.mentions.get(line.start) if line.length < _PAIR_LENGTH else None
        if said and ":" in self._text(line) and any(not each.start for each in said.labels.values()):
            return True
        box: Box | None = self._scan.layout.holder(line.start, line.end)
        while box and box.end - box.start < holder.end - holder.start:
            if not _CLUTTER.isdisjoint(self._scan.own_zones(box)):
                return True
            box = box.parent
        return False

    def _candidate(self, field: Field, method: str, lines: tuple[Line, ...]) -> Candidate | None:
        """This goes past the scan's memo, since no other page has the same text."""
        text = "\n".join(map(self._text, lines))
        if not (found := self._scan.readers[field].parse(text, self._scan.locale)):
            return None
        start, end = lines[0].start, lines[-1].end
        candidate = Candidate(field, found.values, text, method, self._scan.layout.holder(start, end), start, end)
        if 2 * sum(line.style[0] == "li" for line in lines) > len(lines):
            candidate.features.add("lines:items")
        if 2 * sum(line.is_link for line in lines) > len(lines):
            candidate.features.add("lines:links")
        return candidate

    def _text(self, line: Line) -> str:
        """A line without its buttons and hidden parts."""
        if line.text is None:
            scan, layout = self._scan, self._scan.layout
            shown = [at for at in range(line.start, line.end) if _is_shown(scan, layout.parents[at], line)]
            line.text = "".join(" " * bool(layout.gaps[at]) + scan.texts[at] for at in shown).strip()
        return line.text


def _is_shown(scan: Scan, box: Box, line: Line) -> bool:
    while box.parent and box.end - box.start < line.end - line.start:
        if not scan.own_zones(box).isdisjoint(("button", "hidden", "unseen")):
            return False
        box = box.parent
    return True


def _row_around(block: Box, start: int) -> Box | None:
    """The item of a list or the row of a table that begins here, unless it holds lists or headings of its own."""
    for box in block.outwards():
        if box.start < start or box.end - box.start > _INNER_NODES:
            return None
        if box.tag in _ROWS:
            return None if box.element.select_one("li, tr, h2, h3, h4") else box
    return None


def _clusters(extents: list[Extent], gap: int = 12) -> list[Extent]:
    """The extents, with those that are at most `gap` text nodes apart joined."""
    joined: list[Extent] = []
    for start, end in extents:
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
