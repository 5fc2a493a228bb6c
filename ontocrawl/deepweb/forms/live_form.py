"""An entry that is ready to be filled in: a fresh copy of its form, or the template that its site declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.controls import Pair, Values, is_disabled, menu_options, unfilled
from ontocrawl.deepweb.forms.safety import Safety
from ontocrawl.deepweb.forms.submission import Submission, encode, submit, urldecode
from ontocrawl.deepweb.forms.tokens import Tokens
from ontocrawl.deepweb.refusal import CHANGED, REQUIRED, RefusalError
from ontocrawl.extraction.declared_searches import VARIABLE
from ontocrawl.extraction.forms import Control, Form, find_forms
from ontocrawl.extraction.forms.controls import CHOICES
from ontocrawl.extraction.forms.fields import FormField, FormReader, Option
from ontocrawl.extraction.forms.words import words_of_name
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import iri_of
from ontocrawl.web.messages import Response


@dataclass(frozen=True, kw_only=True)
class LiveForm:
    entry: Entry
    page: Page | None = None
    form: Form | None = None
    button: Control | None = None
    options: Mapping[str, list[Option]] = field(default_factory=dict)
    """What can be picked, by control name."""
    hints: Values = field(default_factory=dict)
    """What stands in and beside each box, which may show how to write a date."""
    prompts: Values = field(default_factory=dict)
    """Boxes to empty, since their text is a hint that the page's script removes."""
    tokens: tuple[Pair, ...] = ()
    """As the form holds them."""
    renewed: tuple[str, ...] = ()
    """Newer values for all the tokens, if there are any."""

    @property
    def current_tokens(self) -> tuple[str, ...]:
        return self.renewed or tuple(value for _, value in self.tokens)

    def fill(self, values: Values) -> Submission:
        if not self.page or not self.form:
            return _from_template(self.entry, values[VARIABLE])
        submission = submit(self.page, self.form, {**self.prompts, **values}, self.button)
        if not submission:
            raise RefusalError("needs-script", "only a script can submit it")
        if missing := unfilled(self.form, submission.pairs, self.button):
            raise RefusalError(REQUIRED, f"its form also requires {', '.join(missing)}")
        newer = dict(zip(self.tokens, self.renewed, strict=False))
        return replace(submission, pairs=tuple((pair[0], newer.get(pair, pair[1])) for pair in submission.pairs))


class FormLoader:
    """Finds an entry's form on a page, and checks that it is still fit to submit."""

    def __init__(self, domain: Domain, *, allow_post: bool) -> None:
        self.safety = Safety(domain, allow_post=allow_post)
        self.tokens = Tokens(domain)
        self._reader = FormReader(domain)
        self._namer = self._reader.namer

    def read(self, entry: Entry, response: Response) -> LiveForm:
        try:
            page = parse_page(response)
        except UnfitPageError as unfit:
            raise RefusalError(str(unfit), "the page of its form is past the limits of analysis") from None
        form = self.find(entry, page)
        if not form:
            raise self._absence(entry, page)
        fields = self.check(page, form)
        return LiveForm(
            entry=entry,
            page=page,
            form=form,
            button=self._button(form),
            options={each.control.name: options for each in fields if (options := _options(each, form))},
            hints={each.control.name: _hint(each) for each in fields},
            prompts={each.name: "" for each in form.fillable if _has_prompt(each)},
            tokens=self.tokens.of(form),
        )

    def find(self, entry: Entry, page: Page) -> Form | None:
        """The very form that was judged: its IRI follows from its method, address, fields and buttons."""
        forms = (form for form in find_forms(page) if form.fillable)
        return next((form for form in forms if iri_of(self._namer.identify(page, form).term) == entry.iri), None)

    def check(self, page: Page, form: Form) -> list[FormField]:
        """The form's fields, if none of them forbids submitting it."""
        fields = self._reader.read(self._reader.contexts(page).read(form))[1] if form.fillable else []
        self.safety.check_form(form, fields)
        return fields

    def _absence(self, entry: Entry, page: Page) -> RefusalError:
        sent = (submit(page, form, {}, None) for form in find_forms(page) if form.fillable)
        if any(each and each.action.partition("?")[0] == entry.address for each in sent):
            return RefusalError(CHANGED, "its form has changed since it was judged")
        return RefusalError("form-gone", f"its form is no longer on {page.url}")

    def _button(self, form: Form) -> Control | None:
        """The first that says "search", else the one that Enter presses."""
        buttons = [each for each in form.buttons if each.type in ("submit", "image") and not is_disabled(each.element)]
        searching = (each for each in buttons if "search" in self._reader.groups.find(words_of_name(each.caption)))
        return next(searching, buttons[0] if buttons else None)


def _options(field: FormField, form: Form) -> list[Option]:
    if field.control.type in CHOICES:
        own = (each for each in form.fillable if each.name == field.control.name and not is_disabled(each.element))
        enabled = {each.element.field_value for each in own}
        return [option for option in field.options if option.value in enabled]
    return menu_options(field.control)


def _hint(field: FormField) -> str:
    attr = field.control.element.attr
    return f"{attr('placeholder') or ''} {attr('value') or ''} {field.label.text}"[:300]


def _has_prompt(control: Control) -> bool:
    clearing = (control.element.attr(event) or "" for event in ("onfocus", "onclick"))
    return control.type in ("text", "search") and any(
        "value" in script or "clear" in script.lower() for script in clearing
    )


def _from_template(entry: Entry, terms: str) -> Submission:
    url = entry.template.replace(f"{{{VARIABLE}}}", quote(encode(terms, entry.encoding), safe=""))
    if entry.method == "GET":
        return Submission("GET", url, (), entry.encoding)
    address, _, query = url.partition("?")
    return Submission("POST", address, urldecode(query, entry.encoding), entry.encoding)
