"""A form's IRI: the same on every page of a site that shows the form, and on every visit."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from ontocrawl.extraction.forms.controls import Control, Form
from ontocrawl.extraction.forms.words import WordGroups, words_of_name
from ontocrawl.extraction.page import Page
from ontocrawl.rdf import Term, mint
from ontocrawl.web import urls

_SERIAL = re.compile(r"(?=[a-fA-F-]*\d)[\da-fA-F-]{8,}|\d{3,}")
_LONGEST_NAME = 200
_LONGEST_ACTION = 2000
_NUMBER = re.compile(r"\d+")
_PATH_PARAMETER = re.compile(r";[^/]*|/\((?:[A-Z]\([^/()]*\))+\)(?=/)")
"""Where servlets (`;jsessionid=...`) and ASP.NET (`/(S(...))/`) put a session."""
_OPAQUE = re.compile(r"(?<=/)(?:\d+|[^/]*\d{3}[^/]*|(?=[^/]*\d)[^/.]{20,})(?=/|$)")
_TOKEN = re.compile(r"(?<=/)(?=[^/]*\d)[A-Za-z\d]{20,}(?=/|$)")


class Identity(NamedTuple):
    term: Term
    action: str | None
    """Where the form submits to, less any session. None if that depends on the page or on a script."""


class FormNamer:
    """Names a form by its site, method, action, visible controls and buttons. Hidden inputs take no part."""

    def __init__(self, groups: WordGroups) -> None:
        self.groups = groups

    def identify(self, page: Page, form: Form) -> Identity:
        target, is_exact = self._target(page, form)
        controls = sorted({f"{control.type} {_key(control)}" for control in form.fillable})
        buttons = sorted({_NUMBER.sub("", control.caption) for control in form.buttons})
        term = mint("form", page.site, form.method, is_exact, target, *controls, "", *buttons)
        return Identity(term, target if is_exact else None)

    def _target(self, page: Page, form: Form) -> tuple[str, bool]:
        """What stays the same of the action from page to page, and whether that is all of it."""
        written = form.attr("action").strip()
        if len(written) > _LONGEST_ACTION:
            return "", False
        action = urls.resolve(written, page.base) if written[:1] not in ("", "#", "?") else None
        if not action:
            return "" if form.element else "no form", False
        address, _, query = _PATH_PARAMETER.sub("", action).partition("?")
        if address == _PATH_PARAMETER.sub("", page.url).partition("?")[0] and not self._serves(page, form, address):
            return "", False
        origin = urls.origin(address)
        # A GET submission replaces the action's query. A POST keeps it, and often names one item in its path.
        path = (_TOKEN if form.method == "GET" else _OPAQUE).sub("*", address[len(origin) :])
        kept = self._lasting(query) if form.method != "GET" else ""
        return origin + path + kept, origin + path == address and "=*" not in kept

    def _serves(self, page: Page, form: Form, address: str) -> bool:
        """Whether the page is where the site's other pages send this form, rather than a page that names itself."""
        path = urls.target(address)
        asked = {name for name, _ in parse_qsl(page.url.partition("?")[2], keep_blank_values=True)}
        is_answer = any(control.name in asked for control in form.fillable)
        last_step = unquote(path).rstrip("/").rpartition("/")[2]
        return not last_step or is_answer or "endpoint" in self.groups.find(words_of_name(last_step))

    def _lasting(self, query: str) -> str:
        """A parameter that is a plain word picks the handler. Sessions go, and any other value is a wildcard."""
        pairs = [pair.partition("=") for pair in query.split("&") if pair]
        kept = [
            name + equals + (value if re.fullmatch(r"[A-Za-z_./-]{0,24}", value) else "*")
            for name, equals, value in pairs
            if "session" not in self.groups.find(words_of_name(name))
        ]
        return "?" + "&".join(kept) if kept else ""


def _key(control: Control) -> str:
    return _SERIAL.sub("#", control.name[:_LONGEST_NAME]) or control.element.attr("placeholder") or ""
