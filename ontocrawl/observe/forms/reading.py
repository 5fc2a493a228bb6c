"""One reading of a form as facts: its cues, its fields and their candidate matches."""

from collections.abc import Sequence, Set

from ontocrawl.observe.forms.matches import Candidate, Understanding
from ontocrawl.observe.forms.terms import FOREIGN
from ontocrawl.rdf import OC, RDF, RDFS, XSD, Facts, Term, iri, iri_of, literal, mint

CUES = "https://w3id.org/ontocrawl/cues#"
_MOST_OPTIONS_KEPT = 30


class Reading:
    """Its IRI comes from all that it says, so pages that show a form in the same words share one reading."""

    def __init__(self, form: Term, cues: Set[str], fields: Sequence[Understanding], boxes: dict[int, int]) -> None:
        self._form, self._cues, self._fields, self._boxes = form, sorted(cues), fields, boxes
        # Options are worth their space only on forms that have something to do with the ontology.
        self._keeps_options = any(one.concept and not one.common for each in fields for one in each.candidates)
        self.term = mint("reading", form, *self._cues, *map(self._summary, fields), boxes)

    def describe(self, facts: Facts) -> None:
        unexplained = sum(each.is_unexplained for each in self._fields)
        facts.describe(
            self.term,
            {
                OC.readingOf: self._form,
                OC.fieldCount: literal(len(self._fields)),
                OC.unexplainedCount: literal(unexplained),
            },
        )
        facts.add(self.term, RDF.type, OC.Reading, bulk=True)
        facts.add_all(self.term, OC.formCue, [iri(CUES + cue) for cue in self._cues])
        for at, each in enumerate(self._fields):
            self._describe_field(at, each, facts)

    def _field(self, at: int) -> Term:
        return iri(f"{iri_of(self.term)}:{at + 1}")

    def _options(self, each: Understanding) -> list[str]:
        options = each.field.options if self._keeps_options and len(each.field.options) > 1 else ()
        return [option.text for option in options[:_MOST_OPTIONS_KEPT] if option.text[:1].isalpha()]

    def _summary(self, each: Understanding) -> tuple[object, ...]:
        control, marks = each.field.control, (each.is_unexplained, each.part, each.ends_range, "sort" in each.groups)
        return control.type, control.name, each.field.label, each.candidates, marks, self._options(each)

    def _describe_field(self, at: int, each: Understanding, facts: Facts) -> None:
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
            OC.mayEndRangeFrom: self._field(at - 1) if each.ends_range else None,
            OC.besideBox: self._field(self._boxes[at]) if at in self._boxes else None,
            OC.sortsResults: literal(True) if "sort" in each.groups else None,
        }
        facts.describe(term, measured)
        for number, candidate in enumerate(each.candidates, start=1):
            _describe_candidate(term, iri(f"{iri_of(term)}:{number}"), candidate, facts)


def _describe_candidate(field: Term, term: Term, candidate: Candidate, facts: Facts) -> None:
    facts.add(field, OC.hasCandidate, term)
    facts.describe(
        term,
        {
            OC.concept: OC.ForeignConcept if candidate.concept == FOREIGN else iri(candidate.concept),
            OC.matchedBy: candidate.by,
            OC.matchedIn: candidate.place,
            OC.coverage: literal(f"{candidate.coverage:.2f}", XSD.decimal),
            OC.commonWords: literal(True) if candidate.common else None,
            OC.optionValue: None if candidate.value is None else literal(candidate.value[:200]),
        },
    )
