"""The parts of a page that bear on a form. They are gathered cheaply, so a form met before need not be read again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote_plus

from turbohtml import Element

from ontocrawl.extraction.forms.controls import BOXES, Control, Form, common_ancestor
from ontocrawl.extraction.forms.pieces import Piece, lead_in
from ontocrawl.extraction.forms.words import WordGroups, words_of
from ontocrawl.extraction.page import Page
from ontocrawl.web.canonical import UrlIdentity

_PAGE_WIDE = 3000
"""A form with more text than this wraps the page, so only the part around its controls is its own."""
_UNREAD = re.compile(r'<form [^>]*>|<input (?:[^>]* )?type="(?:hidden|HIDDEN|Hidden)"[^>]*>')
_PREFILLED = BOXES | {"email", "tel", "textarea"}
_PLAIN = re.compile(r"\d\d?|[A-Za-z][A-Za-z_.:/ -]{0,28}")
"""A small number or a few words: a constant of the form, rather than something about one page."""
_MOST_HIDDEN = 30
_LONGEST = 200


class FormContext(NamedTuple):
    """A form with the parts of its page that bear on its labels and its kind."""

    form: Form
    scope: Element
    """The node that holds the controls and the text among them."""
    lead_in: tuple[Piece, ...]
    described: Mapping[Element, Sequence[Element]]
    """What each control's `aria-labelledby` points to."""
    tied: Mapping[Element, Sequence[Element]]
    """For each control, its `<label for>` anywhere on the page."""
    referred: tuple[str, ...]
    """How the texts of those elements begin."""
    prompts: Mapping[Element, str]
    """Text that stands in a box until it is clicked, as pages did before `placeholder`."""
    hidden: tuple[tuple[str, str | None], ...]
    """The hidden inputs that have a name and a value. A value that might be a token is None."""
    tag_cues: frozenset[str]
    """The cues in the `<form>` tag, whose very text may change on every page."""

    def key(self) -> tuple[str, ...]:
        """Equal for two showings of one form that must read the same. Tokens and actions are left out."""
        outside = [f"{piece.role} {piece.text}" for piece in self.lead_in]
        texts = [*self.referred, "", *self.prompts.values(), str(self.hidden)]
        return _UNREAD.sub("", self.scope.html), *sorted(self.tag_cues), *outside, "", *texts


class ContextReader:
    """Gathers the context of each form of one page."""

    def __init__(self, page: Page, groups: WordGroups, tokens: UrlIdentity) -> None:
        self._page, self._groups, self._tokens = page, groups, tokens
        # A thousand controls may all point to one vast element, so each is read once.
        self._openings: dict[Element, str] = {}

    def read(self, form: Form) -> FormContext:
        scope, controls = _scope(form), form.fillable
        described, tied = self._described(controls), self._tied(controls)
        return FormContext(
            form,
            scope,
            tuple(lead_in(scope)),
            described=described,
            tied=tied,
            referred=tuple(
                self._opening(each) for sources in (*described.values(), *tied.values()) for each in sources
            ),
            prompts={each.element: text for each in controls if (text := self._prompt(each))},
            hidden=tuple(islice(self._hidden(form), _MOST_HIDDEN)),
            tag_cues=self._tag_cues(form),
        )

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {element.attr("id"): element for element in reversed(self._page.document.select("[id]"))}

    @cached_property
    def _labels(self) -> dict[str | None, Element | None]:
        """The label for each id, or None if there are several."""
        labels: dict[str | None, Element | None] = {}
        for label in self._page.document.select("label[for]"):
            name = label.attr("for")
            labels[name] = None if name in labels else label
        return labels

    @cached_property
    def _asked(self) -> frozenset[str]:
        return frozenset(words_of(unquote_plus(self._page.url.split("/", 3)[3])))

    def _hidden(self, form: Form) -> Iterator[tuple[str, str | None]]:
        for control in form.controls:
            name, value = control.name, control.type == "hidden" and control.element.attr("value")
            if name and value and len(name) < _LONGEST and not self._tokens.is_token("", name):
                yield name, value if _PLAIN.fullmatch(value) and not self._tokens.is_token(name, value) else None

    def _tag_cues(self, form: Form) -> frozenset[str]:
        markup = " ".join(map(form.attr, ("id", "name", "class", "role")))
        action = unquote_plus(form.attr("action")[:_LONGEST])
        return self._groups.cues(markup[:_LONGEST], "markup") | self._groups.cues(action, "action")

    def _described(self, controls: list[Control]) -> dict[Element, list[Element]]:
        return {
            element: [source for each in ids.split()[:5] if (source := self._by_id.get(each)) and source != element]
            for element, _, _ in controls
            if (ids := element.attr("aria-labelledby"))
        }

    def _tied(self, controls: list[Control]) -> dict[Element, list[Element]]:
        ids = ((element, element.attr("id")) for element, _, _ in controls)
        return {element: [label] for element, name in ids if name and (label := self._labels.get(name))}

    def _opening(self, element: Element) -> str:
        if element not in self._openings:
            self._openings[element] = element.text[: 5 * _LONGEST]
        return self._openings[element]

    def _prompt(self, control: Control) -> str:
        """On a page of results the box holds the query instead, which the URL gives away."""
        if control.type not in _PREFILLED or self._page.response.entry:
            return ""
        text = control.element.text if control.type == "textarea" else control.element.attr("value")
        if not text or len(text) > _LONGEST or not text.strip()[:1].isalpha() or any(map(str.isdigit, text)):
            return ""
        return "" if self._asked.issuperset(words_of(text)) else " ".join(text.split())


def _scope(form: Form) -> Element:
    shown = [control.element for control in form.controls if control.type != "hidden"]
    scope = common_ancestor(shown)
    if form.element and (scope == form.element or form.element in scope.ancestors):
        text = form.element.text
        if len(text) < _PAGE_WIDE or len(" ".join(text.split())) < _PAGE_WIDE:
            return form.element
    if scope.tag in ("label", "td", "span") and isinstance(scope.parent, Element):
        return scope.parent
    return scope
