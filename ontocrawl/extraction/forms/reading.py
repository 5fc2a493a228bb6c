"""One reading of a form as facts: its cues, its fields and their candidate matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.features import cues_of
from ontocrawl.extraction.forms.fields import FormField, FormReader
from ontocrawl.extraction.forms.matches import FieldMatcher, MatchCandidate, MatchedField
from ontocrawl.extraction.forms.pieces import PieceRole
from ontocrawl.extraction.forms.terms import FOREIGN
from ontocrawl.rdf import OC, RDF, RDFS, XSD, Facts, Term, iri, iri_of, literal, mint

CUES = "https://w3id.org/ontocrawl/cues#"
_MOST_OPTIONS_KEPT = 30
_MOST_LABELS_SHOWN = 3


@dataclass(frozen=True)
class FormReading:
    """A form as it is worded on one page. Pages that word it alike share one reading."""

    form: Term
    cues: Sequence[str]
    captioned: Sequence[MatchCandidate]
    fields: Sequence[MatchedField]
    boxes: Mapping[int, int]
    """For the place of each menu of properties, the place of the box beside it."""
    hidden: Sequence[tuple[str, str | None]]
    caption: str
    """What to call the form: its first button, then its first labels."""

    @classmethod
    def of(
        cls, form: Term, context: FormContext, reader: FormReader, matcher: FieldMatcher, language: str
    ) -> "FormReading":
        pieces, fields = reader.read(context)
        matched = matcher.match(fields, language)
        headings = [piece.text for piece in (*context.lead_in, *pieces) if piece.role is PieceRole.HEADING]
        captions = [*(button.caption for button in context.form.buttons[:4]), *headings]
        cues = sorted(cues_of(context, pieces, fields, matcher.groups))
        # Hidden inputs are kept for calling a search. On a cart's form they would make a new reading of each page.
        may_search = any(cue.startswith(("search-", "query-", "get")) for cue in cues) or any(
            not one.common for each in matched for one in each.candidates
        )
        captioned, boxes = matcher.captioned(captions, language), matcher.boxes_beside(matched)
        return cls(
            form, cues, captioned, matched, boxes, context.hidden if may_search else (), _caption(context, fields)
        )

    @cached_property
    def term(self) -> Term:
        """It comes from all that the reading says, so pages that show a form in the same words share one reading."""
        fields = map(self._summary, self.fields)
        return mint("reading", self.form, *self.cues, self.captioned, *fields, self.boxes, self.hidden, self.caption)

    def describe(self, facts: Facts) -> None:
        counts = {
            OC.fieldCount: literal(len(self.fields)),
            OC.unexplainedCount: literal(sum(each.is_unexplained for each in self.fields)),
        }
        facts.describe(self.term, {OC.readingOf: self.form, **counts})
        facts.describe(self.term, {RDF.type: OC.Reading, OC.formCaption: literal(self.caption)}, bulk=True)
        facts.add_all(self.term, OC.formCue, [iri(CUES + cue) for cue in self.cues])
        for name, value in self.hidden:
            kind, text = (OC.freshInput, name) if value is None else (OC.fixedInput, urlencode({name: value}))
            facts.add(self.term, kind, literal(text), bulk=True)
        _describe_candidates(self.term, f"{iri_of(self.term)}:0", self.captioned, facts)
        for at, each in enumerate(self.fields):
            self._describe_field(at, each, facts)

    @cached_property
    def _keeps_options(self) -> bool:
        """Options are worth their space only on forms that have something to do with the ontology."""
        return any(one.concept != FOREIGN and not one.common for each in self.fields for one in each.candidates)

    def _field(self, at: int) -> Term:
        return iri(f"{iri_of(self.term)}:{at + 1}")

    def _options(self, each: MatchedField) -> list[str]:
        options = each.field.options if self._keeps_options and len(each.field.options) > 1 else ()
        return [option.text for option in options[:_MOST_OPTIONS_KEPT] if option.text[:1].isalpha()]

    def _summary(self, each: MatchedField) -> tuple[object, ...]:
        control, marks = (
            each.field.control,
            (each.is_unexplained, each.part, each.range_start, each.bound, "sort" in each.groups),
        )
        return control.type, control.name, each.field.label, each.candidates, each.any_field, marks, self._options(each)

    def _describe_field(self, at: int, each: MatchedField, facts: Facts) -> None:
        term, control, label = self._field(at), each.field.control, each.field.label
        plain = {
            RDF.type: OC.Field,
            OC.position: literal(at + 1),
            OC.controlType: literal(control.type),
            OC.controlName: literal(control.name) if control.name else None,
            RDFS.label: literal(label.text) if label else None,
            OC.labelSource: literal(label.source) if label else None,
            OC.part: getattr(OC, each.part) if each.part else None,
        }
        facts.describe(term, plain, bulk=True)
        facts.add_all(term, OC.option, map(literal, self._options(each)), bulk=True)
        facts.add(self.term, OC.readsField, term, bulk=not each.candidates)
        measured = {
            OC.mayEndRangeFrom: None if each.range_start is None else self._field(each.range_start),
            OC.besideBox: self._field(self.boxes[at]) if at in self.boxes else None,
            OC.wordedAsBound: getattr(OC, each.bound) if each.bound and each.candidates else None,
            OC.anyFieldOption: None if each.any_field is None or at not in self.boxes else literal(each.any_field),
            OC.sortsResults: literal(True) if "sort" in each.groups else None,
        }
        facts.describe(term, measured)
        _describe_candidates(term, iri_of(term), each.candidates, facts)


def _caption(context: FormContext, fields: Sequence[FormField]) -> str:
    # Numbers would give a form a new reading on each page, as "Buy for 9.99" does.
    buttons = (each.caption for each in context.form.buttons if each.type != "reset")
    button = next((text for text in buttons if text[:1].isalpha() and not any(map(str.isdigit, text))), "")
    labels = [text for text in dict.fromkeys(each.label.text or each.control.name for each in fields) if text != button]
    listed = ", ".join([*filter(None, labels)][:_MOST_LABELS_SHOWN])
    return ": ".join(filter(None, (button, listed)))[:100] or "Form"


def _describe_candidates(owner: Term, stem: str, candidates: Sequence[MatchCandidate], facts: Facts) -> None:
    for number, candidate in enumerate(candidates, start=1):
        term = iri(f"{stem}:{number}")
        facts.add(owner, OC.hasCandidate, term)
        description = {
            OC.concept: OC.ForeignConcept if candidate.concept == FOREIGN else iri(candidate.concept),
            OC.matchedBy: candidate.by,
            OC.matchedIn: candidate.place,
            OC.coverage: literal(f"{candidate.coverage:.2f}", XSD.decimal),
            OC.commonWords: literal(True) if candidate.common else None,
            OC.optionValue: None if candidate.value is None else literal(candidate.value[:200]),
        }
        facts.describe(term, description)
