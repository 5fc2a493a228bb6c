"""The facts about a page's forms."""

from collections import Counter
from functools import cached_property

from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.extraction.forms.fields import FormReader
from ontocrawl.extraction.forms.finder import find_forms
from ontocrawl.extraction.forms.identity import Identity
from ontocrawl.extraction.forms.matches import FieldMatcher
from ontocrawl.extraction.forms.reading import FormReading
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, literal, mint
from ontocrawl.text.tokens import primary_language

MAX_FORMS = 100
MAX_CONTROLS = 1000
"""How many forms of one page are read, and how many fillable controls in all."""
_REMEMBERED = 100_000


class FormExtractor:
    """Describes each form of a page. Its word lists are compiled when the first form is met."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._readings: dict[Term, Term] = {}

    @cached_property
    def _reader(self) -> FormReader:
        return FormReader(self._domain)

    @cached_property
    def _matcher(self) -> FieldMatcher:
        return FieldMatcher(self._domain, self._reader.groups)

    def extract(self, page: Page, facts: Facts) -> None:
        if not (forms := find_forms(page)):
            return
        distinct: dict[Term, tuple[Form, Identity]] = {}
        for form in forms:
            if form.fillable:
                identity = self._reader.namer.identify(page, form)
                distinct.setdefault(identity.term, (form, identity))
            else:
                facts.add(page.term, OC.formsLeftOut, literal("nothing-to-fill"), bulk=True)
        contexts, room, count = self._reader.contexts(page), MAX_CONTROLS, 0
        for form, identity in _rarest_first([*distinct.values()]):
            if (size := len(form.fillable)) > room or count == MAX_FORMS:
                reason = "too-many-fields" if size > room else "too-many-forms"
                facts.add(page.term, OC.formsLeftOut, literal(reason), bulk=True)
                continue
            room, count = room - size, count + 1
            _describe_form(page, form, identity, facts)
            facts.add(page.term, OC.hasReading, self._read(identity.term, contexts.read(form), page, facts), bulk=True)

    def _read(self, form: Term, context: FormContext, page: Page, facts: Facts) -> Term:
        language = primary_language(page.language)
        key = mint("form-context", form, language, *context.key())
        known = self._readings.get(key)
        if known and not facts.once(known):
            return known
        reading = FormReading.of(form, context, self._reader, self._matcher, language)
        if known or facts.once(reading.term):
            reading.describe(facts)
        if len(self._readings) >= _REMEMBERED:
            self._readings.clear()
        self._readings[key] = reading.term
        return reading.term


def _rarest_first(forms: list[tuple[Form, Identity]]) -> list[tuple[Form, Identity]]:
    """A page with too many forms has one for each of its items. Those built alike go last, so no other is lost."""

    def build(form: Form) -> tuple[str, ...]:
        return form.method, *(control.type for control in form.controls)

    if len(forms) < 2:
        return forms
    alike = Counter(build(form) for form, _ in forms)
    return sorted(forms, key=lambda each: alike[build(each[0])])


def _describe_form(page: Page, form: Form, identity: Identity, facts: Facts) -> None:
    facts.add(page.term, OC.hasForm, identity.term)
    if facts.once(identity.term):
        description = {
            RDF.type: OC.Form,
            OC.site: page.site,
            OC.formOfSite: page.site,
            OC.method: literal(form.method) if form.element else None,
            OC.action: iri(identity.action) if identity.action else None,
        }
        facts.describe(identity.term, description, bulk=True)
