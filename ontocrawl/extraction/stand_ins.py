"""Tell the page that was asked for from a stand-in: a bot check, a wall, a maintenance notice or a soft 404.

Crawling, refreshing and searching all ask here. The words are in `ontologies/weights/stand-ins.ttl`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import turbohtml

from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern, number, texts
from ontocrawl.rdf import OC, Term
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.tokens import words
from ontocrawl.web import urls
from ontocrawl.web.messages import Response
from ontocrawl.web.problems import StandIn

_KINDS = {
    OC.botCheck: StandIn.BOT_CHECK,
    OC.maintenanceNotice: StandIn.MAINTENANCE,
    OC.notFoundNotice: StandIn.NOT_FOUND,
    OC.consentWall: StandIn.CONSENT,
    OC.loginWall: StandIn.LOGIN,
    OC.accessDenied: StandIn.FORBIDDEN,
}
"""Where a page has the words of several kinds, the first holds."""
_BY_STATUS = {
    202: StandIn.PLACEHOLDER,
    401: StandIn.LOGIN,
    403: StandIn.FORBIDDEN,
    451: StandIn.FORBIDDEN,
    503: StandIn.MAINTENANCE,
}
_NOT_CONTENT = "script, style, template, svg, select, nav, aside, footer, header:not(main *), dialog, [role=dialog]"
_FIELDS = "textarea, input:not([type]), input:is([type=text i], [type=search i], [type=email i])"
_GOODS = ":is(h2, h3, h4) a[href], dt ~ dt, tr ~ tr > th"
_LABEL = re.compile(r"^\w+:", re.MULTILINE)
_MAX_TEXT = 5000
_FEW_LINKS = 8
_MAX_HEADING = 300


@dataclass(frozen=True)
class _Outline:
    """What a page shows outside its menus."""

    title: str
    heading: str
    lines: list[str]
    words: int
    links: int
    fields: int
    asks_password: bool
    has_goods: bool
    """It shows a price, labelled values, or a teaser of another page."""


class StandInJudge:
    """Names what a site sent in place of a page. When in doubt it is the page, unless a better version is at stake."""

    def __init__(self, domain: Domain) -> None:
        self._phrases = _notices(domain, OC.noticePhrase)
        self._headings = _notices(domain, OC.noticePhrase, OC.noticeWord)
        excuses = "|".join(texts(domain, OC.excusePhrase)).split("|")
        self._excuses = PhraseIndex((phrase, True) for phrase in excuses)
        self._price = any_pattern(domain, OC.pricePattern)
        self._max_words = number(domain, OC.maxNoticeWords)
        self._max_lines = number(domain, OC.maxBareLines)
        self._outline = lru_cache(2)(self._read)  # Comparing two versions asks for each several times.

    def reason(
        self, response: Response, document: turbohtml.Document | None = None, *, unexpected_login: bool = False
    ) -> str:
        """A `StandIn`, or nothing. A caller that has parsed the page passes its `document`, which is left as it is.

        A login form is a page like any other, unless the caller knows that something else should have come.
        """
        if response.problem or response.role or not (200 <= response.status < 300 or response.status in _BY_STATUS):
            return ""
        by_status = _BY_STATUS.get(response.status, "")
        if document and not by_status and not self._is_suspect(response, document):
            return ""
        page = self._outline(response)
        if page and unexpected_login and self._is_login(page):
            return StandIn.LOGIN.value
        return str((page and self._notice(page, response.url)) or by_status)

    def in_place_of(self, earlier: Response, response: Response) -> str:
        """Like `reason`, for a response that would replace a real page. What it has lost tells in any language."""
        if reason := self.reason(response):
            return reason
        old, new = self._outline(earlier), self._outline(response)
        if not new or not old:
            return StandIn.PLACEHOLDER.value if new and self._is_bare(new) else ""
        if self._is_login(new) and not old.asks_password:
            return StandIn.LOGIN.value
        kind = _first(self._heading_kinds(new) - self._heading_kinds(old) - {StandIn.LOGIN})
        if kind and new.words <= 4 * self._max_words:  # Teasers or small print may stand beside it.
            return kind
        is_renamed = (new.title, new.heading) != (old.title, old.heading)
        is_emptied = self._is_bare(new) and not self._is_bare(old)
        return StandIn.PLACEHOLDER.value if is_renamed and is_emptied else ""

    def _is_suspect(self, response: Response, document: turbohtml.Document) -> bool:
        """A stand-in is made without the site's menus, or says in a heading what it is. Few pages need more reading."""
        has_menus = len(response.body.split(b"href=", _FEW_LINKS * 2)) > _FEW_LINKS * 2
        if not has_menus and sum(each.text.count(" ") for each in document.iter_elements("p")) <= 2 * self._max_words:
            return True
        return bool(self._headings.find(" | ".join(_headings(document))))

    def _notice(self, page: _Outline, url: str) -> str:
        if not self._is_brief(page):
            return ""
        text = " | ".join(page.lines)
        stated = {kind for *_, kind in self._phrases.find(f"{page.title} | {page.heading}")}
        if page.links <= _FEW_LINKS and page.fields <= 1:  # A contact form may ask for a captcha too.
            stated |= {kind for *_, kind in self._phrases.find(text)}
        hinted = self._heading_kinds(page) - {StandIn.LOGIN}
        if self._excuses.find(text) or set(page.lines) <= {page.heading}:
            stated |= hinted
        if any(kind is StandIn.LOGIN for *_, kind in self._headings.find(urls.target(url))):
            stated -= {StandIn.LOGIN}
        return _first(stated)

    def _heading_kinds(self, page: _Outline) -> set[StandIn]:
        return {kind for *_, kind in self._headings.find(f"{page.title} | {page.heading}")}

    def _is_login(self, page: _Outline) -> bool:
        is_all_there_is = page.fields <= 1 and page.links <= _FEW_LINKS
        is_announced = StandIn.LOGIN in self._heading_kinds(page)
        return page.asks_password and self._is_brief(page) and (is_announced or is_all_there_is)

    def _is_brief(self, page: _Outline) -> bool:
        return not page.has_goods and page.words <= self._max_words

    def _is_bare(self, page: _Outline) -> bool:
        return len(page.lines) <= self._max_lines and page.links < self._max_lines and self._is_brief(page)

    def _read(self, response: Response) -> _Outline | None:
        try:
            page = parse_page(response)
        except UnfitPageError:
            return None
        if not page.is_html:
            return None
        title, heading = _headings(page.document)
        body = page.document.select_one("main, [role=main]") or page.document.select_one("body")
        body = (body or turbohtml.Element("body")).remove(_NOT_CONTENT)
        lines = list(body.stripped_strings)
        text = "\n".join(lines)[:_MAX_TEXT]
        return _Outline(
            title=title,
            heading=heading,
            lines=lines,
            words=len(words(text)),
            links=len(body.select("a[href]")),
            fields=len(body.select(_FIELDS)),
            asks_password=bool(body.select_one("input[type=password i]")),
            has_goods=bool(body.select_one(_GOODS) or self._price.search(text) or _LABEL.findall(text)[1:]),
        )


def _headings(document: turbohtml.Document) -> list[str]:
    """The title and the main heading."""
    found = (document.select_one("title"), document.select_one("h1"))
    return [" ".join(each.text[:_MAX_HEADING].split()) if each else "" for each in found]


def _first(kinds: set[StandIn]) -> str:
    return next((kind.value for kind in _KINDS.values() if kind in kinds), "")


def _notices(domain: Domain, *properties: Term) -> PhraseIndex[StandIn]:
    return PhraseIndex(
        (phrase, kind)
        for subject, kind in _KINDS.items()
        for phrase in "|".join(domain.index.texts(subject, *properties)).split("|")
    )
