"""The texts that might label a control, each with the features that `weights/form-labels.ttl` weighs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turbohtml import Element, Node

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import Control
from ontocrawl.extraction.forms.pieces import Cell, Piece, PieceRole, is_remark
from ontocrawl.extraction.forms.words import WordGroups, words_of, words_of_name

DATE_FORMAT = re.compile(r"(?:([dmyjta])\1{1,3}[ ./-]{0,3}){2,3}", re.IGNORECASE)
_SAMPLE = re.compile(r"[\d@]|^\W|(?i:\b(?:dd|mm|yy+)\b)|://")
_LOOK_BACK = 5
_LONGEST = 200
_TELLING_GROUPS = frozenset({"example", "reset", "required", "choose", "any", "search", "common"})


class LabelCandidate(NamedTuple):
    """A text that might be a label."""

    text: str
    source: str
    """Where it stands, such as `left` or `placeholder`."""
    features: tuple[str, ...]
    at: int | None = None
    """Its number among the form's pieces, if it is one."""


class CandidateFinder:
    """Lists the candidates for the controls of one form."""

    def __init__(
        self, context: FormContext, pieces: Sequence[Piece], fields: Sequence[Sequence[Control]], groups: WordGroups
    ) -> None:
        self._context, self._pieces, self._groups = context, pieces, groups
        self.places = {piece.control.element: at for at, piece in enumerate(pieces) if piece.control}
        self.sole_fields = _sole_fields(fields, context.scope) if len(fields) > 1 else {}
        self._cells = {piece.cell: at for at, piece in reversed([*enumerate(pieces)]) if piece.cell and piece.text}
        self._rows_with_controls = {piece.cell[:2] for piece in pieces if piece.cell and piece.control}

    def all(self, control: Control) -> list[LabelCandidate]:
        return [*self.before(control), *self._cell_above(control), *self._within(control), *self._after(control)]

    def before(self, control: Control) -> Iterator[LabelCandidate]:
        """The texts between the previous control and this one, nearest first."""
        start = self.places.get(control.element)
        if start is None:
            return
        own, passed = self._pieces[start], 0
        for at in range(start - 1, max(start - _LOOK_BACK, 0) - 1, -1):
            piece = self._pieces[at]
            if piece.role is PieceRole.CONTROL:
                return
            if piece.text:
                source = "left" if piece.is_beside(own) else "above"
                yield self._placed(at, control, source, f"passes-{min(passed, 2)}", *self._placement(at, start))
                passed += piece.role not in (PieceRole.LINK, PieceRole.IMAGE) and not is_remark(piece.text)
        if start <= _LOOK_BACK and not passed and self._context.lead_in:
            piece = self._context.lead_in[-1]
            yield LabelCandidate(piece.text, "above", ("outside", piece.role, *self._wording(piece.text, control)))

    def _placement(self, at: int, start: int) -> Iterator[str]:
        own, piece, previous = self._pieces[start], self._pieces[at], self._pieces[at - 1] if at else None
        if not previous and piece.role is PieceRole.HEADING:
            yield "heads-form"
        if previous and previous.control and previous.is_beside(piece) and not piece.is_beside(own):
            yield "trails-a-control"
        if piece.cell and own.cell and piece.cell.table == own.cell.table and piece.cell != own.cell:
            same_row, same_column = piece.cell.row == own.cell.row, piece.cell.column == own.cell.column
            yield "same-row" if same_row else "same-column" if same_column else "other-cell"
            if self._pieces[start - 1].cell == own.cell:
                yield "behind-own-cell"
            if self._cells[piece.cell] == at:
                yield "opens-cell"

    def _cell_above(self, control: Control) -> Iterator[LabelCandidate]:
        """The cell over the control's, in a row of headings."""
        at = self.places.get(control.element)
        cell = None if at is None else self._pieces[at].cell
        if cell and (cell.table, cell.row - 1) not in self._rows_with_controls:
            over = self._cells.get(Cell(cell.table, cell.row - 1, cell.column))
            if over is not None:
                yield self._placed(over, control, "above", "heads-column")

    def _after(self, control: Control) -> Iterator[LabelCandidate]:
        """The next text, if it is a `<label>` or is alone with the control in an element."""
        at = self.places.get(control.element, len(self._pieces)) + 1
        if at < len(self._pieces) and (piece := self._pieces[at]).text:
            if self.sole_fields.get(piece.holder) == control.element:
                yield self._placed(at, control, "right")
            elif piece.role is PieceRole.LABEL:
                leads = any(each.role is PieceRole.CONTROL for each in self._pieces[at + 1 : at + 2])
                yield self._placed(at, control, "right", *["leads-a-control"] * leads)

    def _placed(self, at: int, control: Control, source: str, *placement: str) -> LabelCandidate:
        piece = self._pieces[at]
        features = [source, piece.role, *placement, *sorted(piece.marks), *self._wording(piece.text, control)]
        if (field := self.sole_fields.get(piece.holder)) is not None:
            features.append("own-wrapper" if field == control.element else "other-wrapper")
        return LabelCandidate(piece.text, source, tuple(features), at)

    def _within(self, control: Control) -> Iterator[LabelCandidate]:
        attr = control.element.attr
        texts = {
            "placeholder": attr("placeholder") or attr("data-placeholder"),
            "title": attr("title"),
            "value": self._context.prompts.get(control.element),
            "option": self._prompting_option(control),
        }
        for source, text in texts.items():
            if text := (text or "").strip():
                sample = ["sample"] * bool(source != "option" and _SAMPLE.search(text[:_LONGEST]))
                yield LabelCandidate(text, source, ("within", source, *sample, *self._wording(text, control)))

    def _prompting_option(self, control: Control) -> str:
        """A first option that names its menu, rather than being one of the choices."""
        option = control.element.select_one("option") if control.type == "select" else None
        if not option:
            return ""
        text, value = option.text.strip(), option.attr("value")
        words = words_of(text[:_LONGEST])
        is_prompt = (
            (value is not None and value.strip().lower() in ("", "0", "-1", "#", "*", "none", "null"))
            or "disabled" in option.attrs
            or text.startswith("-")
            or text.endswith((":", "...", "…"))
            or not self._groups.find(words).isdisjoint(("choose", "any"))
            or not set(words).isdisjoint(words_of_name(control.name))
        )
        return text if words and is_prompt else ""

    def _wording(self, text: str, control: Control) -> Iterator[str]:
        """How much a text looks like a label, wherever it stands."""
        words = words_of(text[:_LONGEST])
        yield "no-words" if not words else f"words-{next((n for n in (3, 6, 12) if len(words) <= n), 'many')}"
        yield from (f"says-{group}" for group in sorted(_TELLING_GROUPS & self._groups.find(words[:3])))
        names = f"{control.name[-80:]} {(control.element.attr('id') or '')[-80:]}".lower()
        tests = {
            "ends-in-colon": text.rstrip(" *").endswith((":", "：")),
            "ends-in-star": text.endswith("*"),
            "sentence": text.endswith((".", "!")) and len(words) > 3,
            "remark": is_remark(text),
            "date-format": DATE_FORMAT.fullmatch(text),
            "echoes-name": any(len(word) > 2 and word[:5] in names for word in words[:6]),
        }
        yield from (name for name, holds in tests.items() if holds)


def _sole_fields(fields: Sequence[Sequence[Control]], scope: Node) -> dict[Node, Element | None]:
    """For each node above a control: the first control of the one field in it, or None if it holds several."""
    sole: dict[Node, Element | None] = {}
    for field in fields:
        first = field[0].element
        for control in field:
            for node in control.element.ancestors:
                if node in sole and sole[node] in (None, first):
                    break
                sole[node] = None if node in sole else first
                if node == scope:
                    break
    return sole
