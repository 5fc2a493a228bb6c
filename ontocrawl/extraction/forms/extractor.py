"""The facts about a page's forms."""

from functools import cached_property

from ontocrawl.extraction.forms.context import ContextReader, FormContext
from ontocrawl.extraction.forms.controls import Form
from ontocrawl.extraction.forms.fields import FieldReader
from ontocrawl.extraction.forms.finder import find_forms
from ontocrawl.extraction.forms.identity import FormNamer, Identity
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
    """Its word lists are compiled when the first form is met."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._readings: dict[Term, Term] = {}

    @cached_property
    def _reader(self) -> FieldReader:
        return FieldReader(self._domain)

    @cached_property
    def _namer(self) -> FormNamer:
        return FormNamer(self._reader.groups)

    @cached_property
    def _matcher(self) -> FieldMatcher:
        return FieldMatcher(self._domain, self._namer.groups)

    def extract(self, page: Page, facts: Facts) -> None:
        if not (forms := find_forms(page)):
            return
        contexts, room, seen = ContextReader(page, self._namer.groups), MAX_CONTROLS, set[Term]()
        for form in forms:
            size = len(form.fillable)
            if not size or size > room or len(seen) == MAX_FORMS:
                reason = "nothing-to-fill" if not size else "too-many-fields" if size > room else "too-many-forms"
                facts.add(page.term, OC.formsLeftOut, literal(reason), bulk=True)
                continue
            identity = self._namer.identify(page, form)
            if identity.term not in seen:
                seen.add(identity.term)
                room -= size
                _describe_form(page, form, identity, facts)
                facts.add(
                    page.term, OC.hasReading, self._read(identity.term, contexts.read(form), page, facts), bulk=True
                )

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
