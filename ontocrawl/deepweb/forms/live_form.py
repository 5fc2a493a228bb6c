"""An entry that is ready to be filled in: a fresh copy of its form, or the template that its site declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, quote

from turbohtml import Element

from ontocrawl.deepweb.entries import Entry
from ontocrawl.deepweb.forms.buttons import buttons_for, submits
from ontocrawl.deepweb.forms.controls import Pair, Values, is_disabled, menu_options, unfilled
from ontocrawl.deepweb.forms.safety import Safety
from ontocrawl.deepweb.forms.submission import Submission, encode, form_encoding, submit, urldecode
from ontocrawl.deepweb.forms.tokens import Tokens
from ontocrawl.deepweb.refusal import CHANGED, REQUIRED, RefusalError
from ontocrawl.extraction.declared_searches import VARIABLE
from ontocrawl.extraction.forms import Control, Form, find_forms
from ontocrawl.extraction.forms.controls import BOXES, CHOICES
from ontocrawl.extraction.forms.fields import FieldOption, FormField, FormReader
from ontocrawl.extraction.forms.words import WordGroups
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import iri_of
from ontocrawl.web.messages import Response


@dataclass(frozen=True, kw_only=True)
class LiveForm:
    """A form as its page shows it now. Its mappings are by control name, or `#position` for a control without one."""

    entry: Entry
    page: Page | None = None
    form: Form | None = None
    groups: WordGroups | None = None
    controls: Mapping[str, Control] = field(default_factory=dict)
    """In the order of the form."""
    options: Mapping[str, list[FieldOption]] = field(default_factory=dict)
    hints: Values = field(default_factory=dict)
    """What stands in and beside each box, which may show how to write a date."""
    blanks: Values = field(default_factory=dict)
    """The values that take a prompt, or what is left of an earlier query, out of a control."""
    tokens: tuple[Pair, ...] = ()
    """As the form holds them."""
    renewed: tuple[str, ...] = ()
    """Newer values for all the tokens, if there are any."""

    @property
    def current_tokens(self) -> tuple[str, ...]:
        return self.renewed or tuple(value for _, value in self.tokens)

    @property
    def token_names(self) -> set[str]:
        return {name for name, _ in self.tokens}

    @property
    def encoding(self) -> str:
        return form_encoding(self.form, self.page) if self.form and self.page else self.entry.encoding

    def button(self, values: Values) -> Element | None:
        """What a person would press, having set these values."""
        return next(iter(self._buttons(values)), None)

    def settings(self, values: Values) -> list[tuple[Control, str]]:
        """Each control to set by hand, with its value. Of choices that share a name, the one to tick is given."""
        fillable = self.form.fillable if self.form else []
        ticks = {(each.name, each.element.field_value): each for each in fillable if each.type in CHOICES}
        wanted = {**self.blanks, **values}.items()
        return [(ticks.get(pair) or self.controls[pair[0]], pair[1]) for pair in wanted if pair[0] in self.controls]

    def fill(self, values: Values) -> Submission:
        """The request that a browser would make if no script ran."""
        if not self.page or not self.form:
            return _from_template(self.entry, values.get(VARIABLE, ""))
        buttons = self._buttons(values)
        button = next((Control.of(each) for each in buttons if submits(each)), None)
        submission = submit(self.page, self.form, {**self.blanks, **values}, button)
        # A link that posts its form back names itself in a hidden input first. Without that, nothing is searched.
        posts_back = buttons and buttons[0].tag == "a" and self.form.method == "POST"
        if not submission or posts_back or any(name.startswith("#") for name in values):
            raise RefusalError.needs_script()
        if missing := unfilled(self.form, submission.pairs, button):
            raise RefusalError(REQUIRED, f"its form also requires {', '.join(missing)}")
        newer = dict(zip(self.tokens, self.renewed, strict=False))
        return replace(submission, pairs=tuple((pair[0], newer.get(pair, pair[1])) for pair in submission.pairs))

    def _buttons(self, values: Values) -> list[Element]:
        filled = [self.controls[name] for name in values if name in self.controls]
        return buttons_for(self.form, filled, self.groups) if self.form and self.groups else []


class FormLoader:
    """Finds an entry's form on a page, and checks that it is still fit to submit."""

    def __init__(self, domain: Domain, *, allow_post: bool) -> None:
        self._reader = FormReader(domain)
        self.safety = Safety(domain, allow_post=allow_post)
        self.tokens = Tokens(self._reader.tokens)

    def read(self, entry: Entry, response: Response) -> LiveForm:
        try:
            page = parse_page(response)
        except UnfitPageError as unfit:
            raise RefusalError(str(unfit), "the page of its form is past the limits of analysis") from None
        form = self.find(entry, page)
        if not form:
            raise self._absence(entry, page)
        numbered = [(each.control.name or f"#{at}", each) for at, each in enumerate(self.check(page, form), start=1)]
        fields = {name: next(each for other, each in numbered if other == name) for name, _ in numbered}
        asked = parse_qsl(page.url.partition("?")[2])
        return LiveForm(
            entry=entry,
            page=page,
            form=form,
            groups=self._reader.groups,
            controls={name: each.control for name, each in fields.items()},
            options={name: options for name, each in fields.items() if (options := _options(each, form))},
            hints={name: _hint(each) for name, each in fields.items()},
            blanks={name: blank for name, each in fields.items() if (blank := _blank(each, asked)) is not None},
            tokens=self.tokens.of(form),
        )

    def find(self, entry: Entry, page: Page) -> Form | None:
        """The very form that was judged: its IRI follows from its method, address, fields and buttons."""
        forms = [form for form in find_forms(page) if form.fillable]
        same = (form for form in forms if iri_of(self._reader.namer.identify(page, form).term) == entry.iri)
        # Scripts add buttons and boxes to a form that was judged without them.
        names = {each.name for each in entry.parameters} if page.response.rendered else set()
        grown = (form for form in forms if names and names <= {each.name for each in form.fillable})
        return next(same, None) or next(grown, None)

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


def _options(field: FormField, form: Form) -> list[FieldOption]:
    if field.control.type in CHOICES:
        own = (each for each in form.fillable if each.name == field.control.name and not is_disabled(each.element))
        enabled = {each.element.field_value for each in own}
        return [option for option in field.options if option.value in enabled]
    return menu_options(field.control)


def _hint(field: FormField) -> str:
    attr = field.control.element.attr
    return f"{attr('placeholder') or ''} {attr('value') or ''} {field.label.text} {field.heading}"[:300]


def _blank(field: FormField, asked: Sequence[Pair]) -> str | None:
    """None for a control that is as it should be. Words in a box are a prompt or a filter; a number is a default."""
    control, value = field.control, field.control.element.attr("value") or ""
    if control.type == "select":
        chosen = control.element.select_one("option[selected]")
        is_filter = chosen and chosen.attr("value", chosen.text) in {value for _, value in asked}
        return "" if is_filter and any(not option.value for option in field.options) else None
    if control.type not in BOXES or not value or "readonly" in control.element.attrs:
        return None
    is_cleared = any("value" in (control.element.attr(event) or "") for event in ("onfocus", "onclick"))
    return "" if is_cleared or not any(map(str.isdigit, value)) or value in (each for _, each in asked) else None


def _from_template(entry: Entry, terms: str) -> Submission:
    url = entry.template.replace(f"{{{VARIABLE}}}", quote(encode(terms, entry.encoding), safe=""))
    if entry.method == "GET":
        return Submission("GET", url, (), entry.encoding)
    address, _, query = url.partition("?")
    return Submission("POST", address, urldecode(query, entry.encoding), entry.encoding)
