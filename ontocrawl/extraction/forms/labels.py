"""Gives each field the text that a person would take for its label."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from turbohtml import Element

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import CHOICES, Control
from ontocrawl.extraction.forms.label_candidates import DATE_FORMAT, CandidateFinder, LabelCandidate
from ontocrawl.extraction.forms.pieces import Piece, PieceRole, is_remark, read_pieces
from ontocrawl.extraction.forms.words import WordGroups, words_of
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import OC

LabelWeights = Mapping[str, float]

_LONGEST = 200
_LONGEST_CAPTION = 100
_TRIM = " :：*•»›>-–—_=|,"
_LAST_REMARK = re.compile(r"[(\[,*] ?([^(\[,*]{2,30}?)[)\].]*$")


class Label(NamedTuple):
    """A field's label. It is false if there is none."""

    text: str = ""
    source: str = ""
    """Where it was found, such as `label`, `placeholder` or `left`."""

    def __bool__(self) -> bool:
        return bool(self.text)


def label_weights(domain: Domain) -> LabelWeights:
    """The weight of each feature of a candidate, by name."""
    index = domain.index
    return {local_name(each): sum(index.numbers([each], OC.labelWeight)) for each in index.subjects(OC.labelWeight)}


class Labeller:
    """Labels the controls of one form: by what the markup states, else by the best candidate that is still free."""

    def __init__(
        self,
        context: FormContext,
        pieces: Sequence[Piece],
        fields: Sequence[Sequence[Control]],
        groups: WordGroups,
        weights: LabelWeights,
    ) -> None:
        self._context, self._pieces, self._groups, self._weights = context, pieces, groups, weights
        self.candidates = CandidateFinder(context, pieces, fields, groups)
        self._places = self.candidates.places
        self._sources: dict[Element, list[Piece]] = {}
        self._taken: set[int | None] = set()
        self._stated = self._read_label_elements([control for field in fields for control in field])

    def label(self, text: str | None, source: str) -> Label:
        """A text as a label: without ornaments, and without a last remark such as "(required)" or "(dd/mm/yy)"."""
        text = " ".join((text or "")[:_LONGEST].split()).strip(_TRIM)
        remark = _LAST_REMARK.search(text)
        if remark and (DATE_FORMAT.fullmatch(remark[1]) or self._is_aside(remark[1])):
            text = text[: remark.start()].strip(_TRIM) or text
        return Label(text, source) if any(map(str.isalnum, text)) else Label()

    def stated(self, control: Control) -> Label:
        """The accessible name, in the order of the W3C's computation, except that visible text beats `aria-label`."""
        element = control.element
        return (
            self._read(self._context.described.get(element, ()), control, "aria")
            or self._stated.get(element)
            or self._read(self._context.tied.get(element, ()), control, "label")
            or self.label(element.attr("aria-label"), "aria")
        )

    def guess(self, controls: Sequence[Control]) -> dict[Control, Label]:
        """Labels for controls whose markup states none. The surest is settled first, and no text is used twice."""
        scored = [(self._score(each), control, each) for control in controls for each in self.candidates.all(control)]
        labels: dict[Control, Label] = {}
        for score, control, candidate in sorted(scored, key=lambda each: -each[0]):
            if (
                (score > 0 or "within" in candidate.features)
                and control not in labels
                and (label := self._take(candidate))
            ):
                labels[control] = label
        return labels

    def choice(self, control: Control, *, text_first: bool) -> Label:
        """The text of one radio button or checkbox."""
        if label := self.stated(control):
            return label
        for step in (-1, 1) if text_first else (1,):
            if (at := self._beside(control, step)) is not None:
                self._taken.add(at)
                return (
                    self.label(self._sentence(at), "right") if step > 0 else self.label(self._pieces[at].text, "left")
                )
        return Label()

    def text_comes_first(self, controls: Sequence[Control]) -> bool:
        """Whether choices follow their texts, which shows in the last one having nothing after it."""
        return self._beside(controls[-1], 1) is None and all(self._beside(each, -1) is not None for each in controls)

    def caption(self, control: Control) -> Label:
        """The text that heads a group of choices, or a labelled control: "Price" in "Price: from [ ] to [ ]"."""
        group = control.element.closest("[role=radiogroup][aria-label], [role=group][aria-label]")
        if group and (label := self.label(group.attr("aria-label"), "aria")):
            return label
        unfit = {"link", "image", "remark", "help", "other-cell", "other-wrapper", "date-format", "sentence"}
        fit = [each for each in self.candidates.before(control) if len(each.text) <= _LONGEST_CAPTION]
        fit = [each for each in fit if unfit.isdisjoint(each.features) and each.at not in self._taken]
        return self._take(max(fit, key=self._score)) if fit else Label()

    def follows(self, control: Control, earlier: Control) -> bool:
        """Whether two controls stand on one line, with at most a text between them."""
        at, other = self._places.get(control.element), self._places.get(earlier.element)
        if at is None or other is None:
            return False
        return 0 < at - other <= 3 and self._pieces[at].line == self._pieces[other].line

    def shares_caption(self, control: Control, earlier: Control) -> bool:
        """Whether a control continues the previous one: on its line, or with nothing but wrappers between them."""
        at, other = self._places.get(control.element), self._places.get(earlier.element, -2)
        return control.type == earlier.type and (at == other + 1 or self.follows(control, earlier))

    def _score(self, candidate: LabelCandidate) -> float:
        return sum(self._weights.get(feature, 0) for feature in candidate.features)

    def _take(self, candidate: LabelCandidate) -> Label:
        if candidate.at in self._taken:
            return Label()
        self._taken |= {candidate.at} - {None}
        return self.label(candidate.text, candidate.source)

    def _is_aside(self, text: str) -> bool:
        """True of a text that only says "required" or "reset"."""
        words = words_of(text[:_LONGEST])
        return 0 < len(words) <= 2 and not self._groups.find(words[:1]).isdisjoint(("required", "reset"))

    def _read(self, sources: Sequence[Element], control: Control, source: str) -> Label:
        for element in sources:
            if element not in self._sources:
                self._sources[element] = read_pieces(element, (), self._groups)
        pieces = [piece for element in sources for piece in self._sources[element]]
        return self.label(self._main_text(pieces, control), source) if pieces else Label()

    def _read_label_elements(self, controls: Sequence[Control]) -> dict[Element, Label]:
        # Authors often put the control's name where its id should be.
        targets = {control.name: control for control in controls if control.type not in CHOICES}
        targets |= {control.element.attr("id") or "": control for control in reversed(controls)}
        members: dict[Element, list[int]] = {}
        for at, piece in enumerate(self._pieces):
            if piece.label:
                members.setdefault(piece.label, []).append(at)
        stated: dict[Element, Label] = {}
        for label, places in members.items():
            inner = next((at for at in places if self._pieces[at].role is PieceRole.CONTROL), None)
            target = targets.get(label.attr("for") or " ") or (None if inner is None else self._pieces[inner].control)
            texts = [at for at in places if self._pieces[at].text]
            if target and texts and target.element not in stated:
                leading = [at for at in texts if inner is not None and at < inner]
                text = self._main_text([self._pieces[at] for at in leading or texts], target)
                stated[target.element] = self.label(text, "label")
                self._taken.update(texts)
        return stated

    def _main_text(self, pieces: Sequence[Piece], control: Control) -> str:
        """The text of a label, less the icons, remarks, help and words for screen readers that authors put in it."""
        last = pieces[-1]
        extras: tuple[Callable[[Piece], bool], ...] = (
            lambda piece: piece.role is PieceRole.IMAGE or is_remark(piece.text) or self._is_aside(piece.text),
            lambda piece: piece is last and piece.role is PieceRole.LINK and control.type not in CHOICES,
            lambda piece: "help" in piece.marks,
            lambda piece: "unseen" in piece.marks,
        )
        for is_extra in extras:
            pieces = [piece for piece in pieces if not is_extra(piece)] or pieces
        first, *rest = pieces
        if first.text.rstrip(" *").endswith(":"):
            return first.text
        below = " ".join(each.text for each in rest if each.line != first.line)
        if len(below) > 20 or below.endswith(("?", ".")):
            rest = [each for each in rest if each.line == first.line]
        return " ".join(each.text for each in (first, *rest))

    def _beside(self, control: Control, step: int) -> int | None:
        at = self._places.get(control.element)
        if at is None or not 0 <= at + step < len(self._pieces) or at + step in self._taken:
            return None
        piece = self._pieces[at + step]
        is_near = piece.is_beside(self._pieces[at]) or self.candidates.sole_fields.get(piece.holder) == control.element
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
