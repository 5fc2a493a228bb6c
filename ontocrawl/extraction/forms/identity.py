"""A form's IRI: the same on every page of a site that shows the form, and on every visit."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from ontocrawl.extraction.forms.controls import Control, Form
from ontocrawl.extraction.forms.words import WordGroups, words_of_name
from ontocrawl.extraction.page import Page
from ontocrawl.rdf import Term, mint
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity

_LONGEST_NAME = 200
_LONGEST_ACTION = 2000
_NUMBER = re.compile(r"\d+")
_SERIAL = re.compile(r"(?=[a-fA-F-]*\d)[\da-fA-F-]{8,}|\d{3,}")
"""An item's number in a control's name, as in `qty[1043]`."""
_ITEM_SEGMENT = re.compile(r"\d+|.*\d{3}.*")
_ROW_NUMBER = re.compile(r"[_.-]\d\d?$")
_HANDLER = re.compile(r"[A-Za-z_./-]{0,24}")


class Identity(NamedTuple):
    """A form's IRI, and its address."""

    term: Term
    action: str | None
    """Where the form submits to, less any session. None if that depends on the page or on a script."""


class FormNamer:
    """Names a form by its site, method, action, visible controls and buttons. Hidden inputs take no part."""

    def __init__(self, groups: WordGroups, tokens: UrlIdentity) -> None:
        self._groups, self._tokens = groups, tokens

    def identify(self, page: Page, form: Form) -> Identity:
        target, is_exact = self._target(page, form)
        names = {control.name for control in form.fillable}
        # A filtered list shows each filter in force as a numbered copy of its blank row.
        blank = (
            each
            for each in form.fillable
            if not ((row := _ROW_NUMBER.search(each.name)) and each.name[: row.start()] in names)
        )
        controls = sorted({f"{control.type} {_key(control)}" for control in blank})
        buttons = sorted({_NUMBER.sub("", control.caption) for control in form.buttons})
        term = mint("form", page.site, form.method, is_exact, target, *controls, "", *buttons)
        return Identity(term, target if is_exact else None)

    def _target(self, page: Page, form: Form) -> tuple[str, bool]:
        """What stays the same of the action from page to page, and whether that is all of it."""
        written = form.attr("action").strip()
        if len(written) > _LONGEST_ACTION:
            return "", False
        action = urls.resolve(written, page.base) if written[:1] not in ("", "#", "?") else None
        if not action or not urls.is_web(action):
            return "" if form.element else "no form", False
        address, _, query = self._tokens.lasting(action, page.url, page.document).partition("?")
        if address == self._tokens.strip(page.url).partition("?")[0] and not self._serves(page, form, address):
            return "", False
        # A GET submission replaces the action's query. A POST keeps it, and often names one item in its path.
        origin, is_get = urls.origin(address), form.method == "GET"
        path = "/".join(
            "*" if self._tokens.is_token("", each) or (not is_get and _ITEM_SEGMENT.fullmatch(each)) else each
            for each in address[len(origin) :].split("/")
        )
        kept = "" if is_get else self._lasting(query)
        return origin + path + kept, origin + path == address and "=*" not in kept

    def _serves(self, page: Page, form: Form, address: str) -> bool:
        """Whether the page is where the site's other pages send this form, rather than a page that names itself."""
        path = urls.target(address)
        asked = {name for name, _ in parse_qsl(page.url.partition("?")[2], keep_blank_values=True)}
        is_answer = any(control.name in asked for control in form.fillable)
        last_step = unquote(path).rstrip("/").rpartition("/")[2]
        return not last_step or is_answer or "endpoint" in self._groups.find(words_of_name(last_step))

    def _lasting(self, query: str) -> str:
        """A parameter that is a plain word picks the handler. Tokens go, and any other value is a wildcard."""
        pairs = [pair.partition("=") for pair in query.split("&") if pair]
        kept = [
            name + equals + (value if _HANDLER.fullmatch(value) else "*")
            for name, equals, value in pairs
            if not self._tokens.is_token(name, value)
        ]
        return "?" + "&".join(kept) if kept else ""


def _key(control: Control) -> str:
    return _SERIAL.sub("#", control.name[:_LONGEST_NAME]) or control.element.attr("placeholder") or ""
