"""A page's links, as facts and as leads for the frontier."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from turbohtml import Element, Node, Text

from ontocrawl.observe.content import Content
from ontocrawl.observe.leads import Detail, Gist, Leads, Link
from ontocrawl.observe.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, literal, mint
from ontocrawl.web import urls
from ontocrawl.web.identity import UrlIdentity

MAX_LINKS = 10_000
_MAX_ANCHOR = 200
_NEARBY_CHARACTERS = 100
_LINKS_IN_A_GROUP = 12
_REMEMBERED = 20_000
_LINK = f"%s {RDF.type} {OC.Link} .\n%s {OC.target} %s .\n%s {OC.anchor} %s .\n"
"""Links are most of all that is stored, so their triples are formatted in one step."""


class _Known(NamedTuple):
    """A link with its terms. A site repeats its menus on every page, so they are worked out once."""

    link: Link
    term: Term
    target: Term
    ends_group: bool


class LinkObserver:
    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)
        self._content = Content(domain)
        self._know = lru_cache(_REMEMBERED)(self._work_out)

    def observe(self, page: Page, facts: Facts, gist: Gist, detail: Detail) -> Leads:
        elements = page.document.select("a[href], area[href], frame[src], iframe[src]")
        origin = urls.origin(page.base) + "/"
        found: dict[_Known, Element | None] = {}
        malformed = 0
        written = list(_references(page, elements[:MAX_LINKS]))
        references = self._identity.unstamped([each[1] for each in written], page.url)
        forced = "nofollow" if "nofollow" in page.robots else None
        for (element, _, anchor, rel), reference in zip(written, references, strict=True):
            # Only what is relative to the page's own path cannot be shared with the rest of its site.
            base = origin if reference.startswith(("/", "http://", "https://")) else page.base
            if not (known := self._know(base, reference, anchor, forced or rel)):
                malformed += reference.lstrip().lower().startswith(("http", "//"))
            elif known.target != page.term:
                found.setdefault(known, element)
        _describe(page, list(found), facts)
        surplus = max(0, len(elements) - MAX_LINKS)
        if detail is Detail.CONTEXT:
            return Leads(self._in_context(page, found), malformed, surplus, page.language, gist)
        return Leads(tuple(known.link for known in found) if detail else (), malformed, surplus)

    def _work_out(self, base: str, reference: str, anchor: str, rel: str | None) -> _Known | None:
        if not (url := urls.resolve(reference, base)):
            return None
        target, anchor = self._identity.strip(url), " ".join(anchor.split())[:_MAX_ANCHOR]
        nofollow = "nofollow" in (rel or "").lower()
        ends_group = not crc32(target.encode()) % _LINKS_IN_A_GROUP
        return _Known(Link(target, anchor, nofollow), mint("link", target, anchor, nofollow), iri(target), ends_group)

    def _in_context(self, page: Page, found: dict[_Known, Element | None]) -> tuple[Link, ...]:
        aside = self._content.boilerplate_links(page.document)
        return tuple(
            known.link._replace(aside=True) if element in aside else known.link._replace(nearby=_nearby(element))
            for known, element in found.items()
        )


def _references(page: Page, elements: list[Element]) -> Iterator[tuple[Element | None, str, str, str | None]]:
    """Each link's element, URL as written, text and rel."""
    for element in elements:
        reference = element.attr("href") or element.attr("src") or "#"
        if reference[0] != "#":
            anchor = element.text[: 5 * _MAX_ANCHOR]
            yield element, reference, anchor if anchor.strip() else _description(element), element.attr("rel")
    if refresh := page.document.meta_refresh(page.base):
        yield None, refresh[1], "", None


def _description(element: Element) -> str:
    image = element.select_one("img[alt]") or element
    return image.attr("alt") or element.attr("title") or element.attr("aria-label") or ""


def _describe(page: Page, links: list[_Known], facts: Facts) -> None:
    """A group of links ends where a target's hash says, so a menu falls into the same groups on any page."""
    facts.add_all(page.term, OC.linksTo, {known.target: None for known in links}, bulk=True)
    start = 0
    for end, known in enumerate(links, start=1):
        if known.ends_group or end == len(links):
            _describe_group(page, links[start:end], facts)
            start = end


def _describe_group(page: Page, links: list[_Known], facts: Facts) -> None:
    terms = [known.term for known in links]
    group = mint("links", "".join(terms))
    facts.add(page.term, OC.hasLinkGroup, group, bulk=True)
    if not facts.once(group):
        return
    facts.add_all(group, OC.hasLink, terms, bulk=True)
    for link, term, target, _ in links:
        if facts.once(term):
            facts.bulk.append(_LINK % (term, term, target, term, literal(link.anchor)))
            if link.nofollow:
                facts.add(term, OC.nofollow, literal(True), bulk=True)


def _nearby(element: Element | None) -> str:
    if element is None:
        return ""
    before, after = _plain(element.previous_sibling), _plain(element.next_sibling)
    return f"{before[-_NEARBY_CHARACTERS:]} {after[:_NEARBY_CHARACTERS]}".strip()


def _plain(node: Node | None) -> str:
    return node.data if isinstance(node, Text) else ""
