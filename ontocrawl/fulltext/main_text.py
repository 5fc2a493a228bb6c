"""A page's main text, without its menus, adverts and notices, as plain text or as Markdown."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise, takewhile

from turbohtml import Document, Markdown

from ontocrawl.extraction.dom import CELLS, HEADINGS, Box
from ontocrawl.fulltext.lines import PageLines, TextLine
from ontocrawl.fulltext.model import Model, bundled_model

_NOT_SHOWN = "script, style, template, svg, iframe, object, input, select, textarea, datalist, xmp, title, rp"
_MARKDOWN = Markdown(tables=Markdown.Tables(cell_blocks="text"))  # The default would copy the page's own HTML.
_SHORT_HOLE = 100
_LINK_COST = 4
"""In a hole, a byte of a link counts as this many more."""
_TIGHT = frozenset({"li", "dd", "dt", *CELLS})


class MainText:
    """The lines of a document that are its main text. The document is changed, and is of no other use afterwards."""

    def __init__(self, document: Document, model: Model | None = None) -> None:
        self._page = page = PageLines(document)
        chances = (model or bundled_model()).probabilities(page) if page.lines else []
        self._kept = _made_whole(page.lines, _likeliest(page.lines, list(_even_in_rows(page.lines, chances))))

    def plain(self) -> str:
        """Paragraphs are parted by a blank line, and the cells of a row by a tab. Code keeps its white space."""
        parts: list[str] = []
        for before, line in zip([None, *self._kept], self._kept, strict=False):
            block = line.block
            is_code = block.tag == "pre" and (block.start, block.end) == (line.start, line.end)
            parts += [_separator(before, line), block.element.text.strip("\n") if is_code else line.text]
        return "".join(parts)

    def markdown(self, base: str) -> str:
        """With headings, lists, tables, links and images. Relative URLs are resolved against `base`."""
        layout = self._page.layout
        kept = {at for line in self._kept for at in range(line.start, line.end)}
        before = list(accumulate((at in kept for at in range(len(layout.texts))), initial=0))
        for widget in layout.widgets:
            if not {widget.start - 1, widget.start} <= kept:
                widget.element.extract()
        for box in layout.boxes:
            if before[box.start] == before[box.end]:
                box.element.extract()
        root = layout.root.element.remove(_NOT_SHOWN)
        root.resolve_links(base)
        root.strip_tags('a:not([href^="http://"], [href^="https://"], [href^="mailto:"])')
        root.remove('img:not([src^="http://"], [src^="https://"])')
        return root.to_markdown(_MARKDOWN).strip() if kept else ""


def _likeliest(lines: list[TextLine], chances: list[float]) -> list[int]:
    """The lines above the probability at which the expected F1 of the page's text is highest. So some always stay."""
    ranked = sorted(zip(chances, (line.size for line in lines), strict=True), reverse=True)
    expected = sum(chance * size for chance, size in ranked)
    best, threshold, right, taken = -1.0, 0.0, 0.0, 0
    for chance, size in ranked:
        right, taken = right + chance * size, taken + size
        if (score := right / (taken + expected)) > best:
            best, threshold = score, chance
    return [at for at, chance in enumerate(chances) if chance >= threshold]


def _made_whole(lines: list[TextLine], likeliest: list[int]) -> list[TextLine]:
    """The chosen lines, with the headings above them and any short gap between them."""
    kept: list[TextLine] = []
    for before, at in pairwise([-1, *likeliest]):
        hole = lines[before + 1 : at]
        if before < 0 or sum(line.size + _LINK_COST * line.linked for line in hole) > _SHORT_HOLE:
            headings = list(takewhile(lambda line: line.block.tag in HEADINGS and not line.linked, reversed(hole)))
            hole = headings[:2][::-1]
        kept += [*hole, lines[at]]
    return kept


def _even_in_rows(lines: list[TextLine], chances: list[float]) -> Iterator[float]:
    """The probabilities, with one mean for each table row: its cells stay or go together, or columns would shift."""
    for _, together in groupby(zip(lines, chances, strict=True), lambda pair: _row(pair[0]) or pair[0].start):
        cells = list(together)
        mean = sum(line.size * chance for line, chance in cells) / sum(line.size for line, _ in cells)
        yield from [mean] * len(cells)


def _row(line: TextLine) -> Box | None:
    """The row of a line that is a whole cell. A cell of many lines is part of a page's layout."""
    cell = line.block
    return cell.parent if cell.tag in CELLS and (cell.start, cell.end) == (line.start, line.end) else None


def _separator(before: TextLine | None, line: TextLine) -> str:
    if not before:
        return ""
    if _row(line) and _row(line) is _row(before):
        return "\t"
    return "\n" if before.block is line.block or {before.block.tag, line.block.tag} <= _TIGHT else "\n\n"
