"""Give each field the text that a person would take for its label."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import CHOICES, Control
from ontocrawl.extraction.forms.layout import Cell, Piece, PieceRole, is_remark
from ontocrawl.extraction.forms.words import WordGroups, words_of, words_of_name

_LONGEST = 200
_SENTENCE = 60
_LOOK_BACK = 4
_ROLE_RANKS = {PieceRole.LABEL: 2.0, PieceRole.HEADING: -0.4, PieceRole.IMAGE: -2.0, PieceRole.LINK: -4.0}
_TRIM = " :：*•»›>-–—_=|\u200b"
_FORMAT = re.compile(r"(?:([dmyjta])\1{1,3}[ ./-]{0,3}){2,3}", re.IGNORECASE)
_FORMAT_HINT = re.compile(rf" ?[(\[]{_FORMAT.pattern}[)\]]$", re.IGNORECASE)
_SAMPLE = re.compile(r"[\d@]|^\W|(?i:\b(?:dd|mm|yy+)\b)|://")


class Label(NamedTuple):
    text: str = ""
    source: str = ""
    """Where it was found, such as `label`, `placeholder` or `left`."""

    @classmethod
    def of(cls, text: str | None, source: str) -> "Label":
        if not text:
            return _NO_LABEL
        text = " ".join(text[:_LONGEST].split()).strip(_TRIM)
        if text.endswith((")", "]")):
            text = _FORMAT_HINT.sub("", text).strip(_TRIM) or text
        return cls(text, source) if any(map(str.isalnum, text)) else _NO_LABEL

    def __bool__(self) -> bool:
        return bool(self.text)


_NO_LABEL = Label()


class _Guess(NamedTuple):
    rank: float
    label: Label
    at: int = -1


class Labeller:
    """Labels the controls of one form: by what the markup states, else by the best placed text that is still free."""

    def __init__(
        self, scene: FormContext, pieces: Sequence[Piece], fields: Sequence[Sequence[Control]], groups: WordGroups
    ):
        self._scene, self._pieces, self._groups = scene, pieces, groups
        self._at = {piece.control.element: at for at, piece in enumerate(pieces) if piece.control}
        self._taken: set[int] = set()
        self._tenants = _tenants(fields, scene.scope) if len(fields) > 1 else {}
        self._cells: dict[Cell, int] = {}
        for at, piece in enumerate(pieces):
            if piece.cell and piece.text:
                self._cells.setdefault(piece.cell, at)
        self._busy_rows = {(piece.cell.table, piece.cell.row) for piece in pieces if piece.cell and piece.control}
        self._stated = self._read_label_elements([control for field in fields for control in field])

    def stated(self, control: Control) -> Label:
        """The accessible name, in the order of the W3C's computation, except that visible text beats `aria-label`."""
        element = control.element
        return (
            Label.of(self._scene.described.get(element), "aria")
            or self._stated.get(element)
            or Label.of(self._scene.tied.get(element), "label")
            or Label.of(element.attr("aria-label"), "aria")
        )

    def choice(self, control: Control, *, text_first: bool) -> Label:
        """The text of one radio button or checkbox."""
        if label := self.stated(control):
            return label
        for step in (-1, 1) if text_first else (1,):
            if (at := self._beside(control, step)) is not None:
                self._taken.add(at)
                return Label.of(self._sentence(at), "right") if step > 0 else Label.of(self._pieces[at].text, "left")
        return _NO_LABEL

    def text_comes_first(self, controls: Sequence[Control]) -> bool:
        """Whether choices follow their texts, which shows in the last one having nothing after it."""
        return self._beside(controls[-1], 1) is None and all(self._beside(each, -1) is not None for each in controls)

    def caption(self, controls: Sequence[Control]) -> Label:
        """The text that heads a group of choices."""
        group = controls[0].element.closest("[role=radiogroup][aria-label], [role=group][aria-label]")
        if group and (label := Label.of(group.attr("aria-label"), "aria")):
            return label
        return self._best([*self._before(controls[0], heads_group=True)], least=0)

    def guess(self, control: Control) -> Label:
        guesses = [*self._before(control), *self._above(control), *self._within(control), *self._after(control)]
        return self._best(guesses, least=0.5)

    def heading(self, control: Control) -> str:
        """What else stands before a control once it has its label: "Price" in "Price: from [ ] to [ ]"."""
        return self._best([*self._before(control, heads_group=True)], least=0).text

    def follows(self, control: Control, earlier: Control) -> bool:
        """Whether two controls stand on one line, with at most a text between them."""
        at, other = self._at.get(control.element), self._at.get(earlier.element)
        if at is None or other is None:
            return False
        return 0 < at - other <= 3 and self._pieces[at].line == self._pieces[other].line

    def _read_label_elements(self, controls: Sequence[Control]) -> dict[Element, Label]:
        # Authors often put the control's name where its id should be.
        targets = {control.name: control.element for control in controls if control.type not in CHOICES}
        targets |= {control.element.attr("id") or "": control.element for control in reversed(controls)}
        members: dict[Element, list[int]] = {}
        for at, piece in enumerate(self._pieces):
            if piece.label:
                members.setdefault(piece.label, []).append(at)
        stated: dict[Element, Label] = {}
        for label, places in members.items():
            inner = next((at for at in places if self._pieces[at].role is PieceRole.CONTROL), None)
            wrapped = None if inner is None else self._pieces[inner].control
            target = targets.get(label.attr("for") or " ") or (wrapped and wrapped.element)
            texts = [at for at in places if self._pieces[at].text]
            if target and texts and target not in stated:
                leading = [at for at in texts if inner is not None and at < inner]
                stated[target] = Label.of(_gist([self._pieces[at] for at in leading or texts]), "label")
                self._taken.update(texts)
        return stated

    def _beside(self, control: Control, step: int) -> int | None:
        at = self._at.get(control.element)
        if at is None or not 0 <= at + step < len(self._pieces) or at + step in self._taken:
            return None
        own, piece = self._pieces[at], self._pieces[at + step]
        is_near = _side_by_side(own, piece) or self._tenants.get(piece.holder) == control.element
        return at + step if piece.text and is_near else None

    def _sentence(self, at: int) -> str:
        """A text with the links that run on in it, as in "I accept the <a>terms</a> of sale"."""
        first, end = self._pieces[at], at + 1
        for piece in self._pieces[at + 1 : at + 6]:
            is_linked = PieceRole.LINK in (piece.role, self._pieces[end - 1].role)
            if not piece.text or not is_linked or (piece.line, piece.cell) != (first.line, first.cell):
                break
            if is_remark(piece.text) or piece.text.endswith(("?", ":")):
                break
            end += 1
        self._taken.update(range(at, end))
        return " ".join(piece.text for piece in self._pieces[at:end])

    def _best(self, guesses: list[_Guess], least: float) -> Label:
        best = max((guess for guess in guesses if guess.label), key=lambda guess: guess.rank, default=None)
        if best is None or best.rank < least:
            return _NO_LABEL
        self._taken.add(best.at)
        return best.label

    def _before(self, control: Control, *, heads_group: bool = False) -> Iterator[_Guess]:
        """Text between the previous control and this one: on its line or row for choice, else over it."""
        start = self._at.get(control.element)
        if start is None:
            return
        own, skipped = self._pieces[start], 0
        for at in islice(range(start - 1, -1, -1), _LOOK_BACK + 2):
            piece = self._pieces[at]
            if piece.role in (PieceRole.CONTROL, PieceRole.GAP):
                return
            is_no_caption = heads_group and (piece.role is PieceRole.IMAGE or _heads_later_column(piece, own))
            if piece.text and at not in self._taken and not is_no_caption:
                rank = self._rank(at, own, control) + (heads_group and piece.role is PieceRole.HEADING) - skipped
                yield _Guess(rank, Label.of(piece.text, "left" if _side_by_side(own, piece) else "above"), at)
                skipped += _wording_rank(piece) > -1.5
        if start <= _LOOK_BACK and not skipped and self._scene.lead_in:
            yield from self._outside(self._scene.lead_in[-1])

    def _outside(self, piece: Piece) -> Iterator[_Guess]:
        """Text before the form is mostly the page's own, so it must look like a label."""
        words = words_of(piece.text[:_LONGEST])
        if piece.text.endswith(":") or (len(words) <= 5 and self._groups.find(words)):
            yield _Guess(1.2 + _wording_rank(piece), Label.of(piece.text, "above"))

    def _rank(self, at: int, own: Piece, control: Control) -> float:
        piece = self._pieces[at]
        rank = _wording_rank(piece) + (4.5 if _side_by_side(own, piece) else 2)
        if at and self._pieces[at - 1].text and "example" in self._groups.find(words_of(piece.text[:_SENTENCE])[:2]):
            return rank - 3  # A sample under the label.
        if (tenant := self._tenants.get(piece.holder)) is not None:
            rank += 1.5 if tenant == control.element else -4
        if at and self._pieces[at - 1].control and _side_by_side(self._pieces[at - 1], piece):
            rank -= 0 if _side_by_side(own, piece) else 1.5  # A remark on the previous control.
        if piece.cell and own.cell and piece.cell.table == own.cell.table and piece.cell.row != own.cell.row:
            rank -= piece.cell.column != own.cell.column
        return rank

    def _above(self, control: Control) -> Iterator[_Guess]:
        """The cell over the control's cell, in a row of headings."""
        at = self._at.get(control.element)
        cell = None if at is None else self._pieces[at].cell
        if cell and (cell.table, cell.row - 1) not in self._busy_rows:
            over = self._cells.get(Cell(cell.table, cell.row - 1, cell.column))
            if over is not None and over not in self._taken:
                yield _Guess(3.2 + _wording_rank(self._pieces[over]), Label.of(self._pieces[over].text, "above"), over)

    def _within(self, control: Control) -> Iterator[_Guess]:
        element = control.element
        if placeholder := element.attr("placeholder") or element.attr("data-placeholder"):
            is_sample = _SAMPLE.search(placeholder) or "example" in self._groups.find(words_of(placeholder))
            yield _Guess(0.9 if is_sample else 3.1, Label.of(placeholder, "placeholder"))
        if title := element.attr("title"):
            yield _Guess(1.9, Label.of(title, "title"))
        if prompt := self._scene.prompts.get(element):
            yield _Guess(0.8 if _SAMPLE.search(prompt) else 2.4, Label.of(prompt, "value"))
        if control.type == "select" and (first := element.select_one("option")) and self._is_prompt(first, control):
            yield _Guess(1.7 + first.text.rstrip().endswith(":"), Label.of(first.text.strip(), "option"))

    def _is_prompt(self, option: Element, control: Control) -> bool:
        """Whether a first option names its menu rather than being one of the choices."""
        text, value = option.text.strip(), option.attr("value")
        words = words_of(text[:_LONGEST])
        return bool(words) and (
            (value is not None and value.strip().lower() in ("", "0", "-1", "#", "*", "none", "null"))
            or option.attr("disabled") is not None
            or text.startswith("-")
            or text.endswith((":", "...", "…"))
            or not self._groups.find(words).isdisjoint(("choose", "any"))
            or not set(words).isdisjoint(words_of_name(control.name))
        )

    def _after(self, control: Control) -> Iterator[_Guess]:
        """Text under or after a control is its label only if the two are alone in an element, or it is a `<label>`."""
        at = self._at.get(control.element, len(self._pieces)) + 1
        if at < len(self._pieces) and at not in self._taken and (piece := self._pieces[at]).text:
            is_own = self._tenants.get(piece.holder) == control.element
            heads_next = any(each.role is PieceRole.CONTROL for each in self._pieces[at + 1 : at + 2])
            if is_own or (piece.role is PieceRole.LABEL and not heads_next):
                yield _Guess(0.6 + is_own * 0.5 + _wording_rank(piece) / 2, Label.of(piece.text, "right"), at)


def _gist(pieces: Sequence[Piece]) -> str:
    """The text of a `<label>`, less the icons, remarks and help that authors put inside it."""
    first, *rest = [each for each in pieces if each.role is not PieceRole.IMAGE and not is_remark(each.text)] or pieces
    if first.text.rstrip(" *").endswith(":"):
        return first.text
    below = " ".join(each.text for each in rest if each.line != first.line)
    if len(below) > 20 or below.endswith(("?", ".")):
        rest = [each for each in rest if each.line == first.line]
    return " ".join(each.text for each in (first, *rest))


def _side_by_side(one: Piece, other: Piece) -> bool:
    if one.line == other.line:
        return True
    if not one.cell or not other.cell or one.cell is other.cell:
        return False
    return (one.cell.table, one.cell.row) == (other.cell.table, other.cell.row)


def _heads_later_column(piece: Piece, own: Piece) -> bool:
    return bool(piece.cell and own.cell and piece.cell.table == own.cell.table and piece.cell.column > own.cell.column)


def _wording_rank(piece: Piece) -> float:
    """How much a text looks like a label, wherever it stands."""
    text = piece.text
    rank = _ROLE_RANKS.get(piece.role, 0.0)
    rank += 1.2 * text.rstrip(" *").endswith((":", "：", "?")) - 3.0 * is_remark(text)
    rank -= 3.0 * bool(_FORMAT.fullmatch(text)) + 1.0 * (text.endswith((".", "!")) and text.count(" ") > 2)
    return rank - 1.4 * (len(text) > _SENTENCE) - 3.0 * (len(text) > _LONGEST) - 2.0 * (not any(map(str.isalpha, text)))


def _tenants(fields: Sequence[Sequence[Control]], scope: Node) -> dict[Node, Element | None]:
    """For each node above a control: the first control of the one field in it, or None if it holds several."""
    tenants: dict[Node, Element | None] = {}
    for field in fields:
        first = field[0].element
        for control in field:
            for node in control.element.ancestors:
                if node in tenants and tenants[node] in (None, first):
                    break
                tenants[node] = None if node in tenants else first
                if node == scope:
                    break
    return tenants
