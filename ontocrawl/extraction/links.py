"""A page's links: an edge and an anchor for the graph, and their context for the frontier."""

from collections.abc import Iterator

from turbohtml import Element, Text

from ontocrawl.extraction.outlinks import Detail, Link, Outlinks
from ontocrawl.extraction.page import Page
from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, Facts, Term, iri, literal
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity, without_stamp

MAX_LINKS = 10_000
_LINKS = (
    "a[href], area[href], frame[src], iframe[src], link[rel~=next i],"
    # Feeds, OPDS catalogues and JSON that a page announces.
    " link:is([rel~=alternate i], [rel~=related i], [rel~=start i])"
    ':is([type*="atom+xml" i], [type*="rss+xml" i], [type*=json i]):not([type*=oembed i])'
)
_MAX_ANCHOR = 200
_ROOM = 2_000_000
_NEARBY_CHARACTERS = 100

_Found = dict[tuple[str, str, bool], Element]
"""By target, anchor and whether it is marked nofollow, the first element that makes such a link."""


class LinkExtractor:
    """Finds the links of a page, and its canonical URL. Targets lose their session ids and tracking parameters."""

    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)
        self._targets = Memo(self._resolve, _ROOM, characters)
        """By a reference and its base. The pages of a site have most of their links in common."""

    def extract(self, page: Page, facts: Facts, detail: Detail) -> Outlinks:
        elements = page.document.select(_LINKS)
        surplus = max(0, len(elements) - MAX_LINKS)
        elements[MAX_LINKS:] = _refreshes(page)
        written = [each.attr("href") or each.attr("src") or "#" for each in elements]
        references = [each for each in written if each[0] != "#"]
        stamp = self._identity.stamp(references, page.url)
        targets = {each: self._target(each, page.base, stamp) for each in set(references)}
        found = _distinct(page, elements, map(targets.get, written))
        canonical = self._canonical(page, stamp)
        _describe(page, found, canonical, facts)
        malformed = sum(each.lstrip().lower().startswith(("http", "//")) for each in references if not targets[each])
        dropped = (("malformed-link", malformed), ("too-many-links", surplus)) if malformed or surplus else ()
        if not detail:
            return Outlinks(dropped=dropped)
        return Outlinks(tuple(self._told(page, found, stamp, detail)), dropped, page.language, canonical=canonical)

    def _target(self, reference: str, base: str, stamp: str = "") -> str | None:
        reference = without_stamp(reference, stamp) if stamp else reference
        is_rooted = reference.startswith(("/", "http://", "https://"))
        return self._targets[reference, f"{urls.origin(base)}/" if is_rooted else base]

    def _resolve(self, key: tuple[str, str]) -> str | None:
        url = urls.resolve(*key)
        return url and self._identity.strip(url)

    def _canonical(self, page: Page, stamp: str) -> str:
        element = page.document.select_one('link[rel~="canonical" i][href]')
        reference = (element and element.attr("href")) or ""
        url = reference and self._target(reference, page.base, stamp)
        return url if url and url != page.url else ""

    def _told(self, page: Page, found: _Found, stamp: str, detail: Detail) -> Iterator[Link]:
        for (url, anchor, nofollow), element in found.items():
            nearby = _nearby(element) if detail is Detail.CONTEXT else ""
            is_next = "next" in (element.attr("rel") or "").lower()
            yield Link(url, anchor, nofollow, nearby, is_next, self._stamped(page, element, url) if stamp else "")

    def _stamped(self, page: Page, element: Element, target: str) -> str:
        written = urls.resolve(element.attr("href") or element.attr("src") or "", page.base)
        return written if written and self._identity.strip(written) != target else ""


def _distinct(page: Page, elements: list[Element], targets: Iterator[str | None]) -> _Found:
    """The links to other pages."""
    own, is_forced = page.url, "nofollow" in page.robots
    found: _Found = {}
    for element, url in zip(elements, targets, strict=True):
        if url and url != own:
            words = element.text[: 5 * _MAX_ANCHOR].split() or _description(element).split()
            nofollow = is_forced or "nofollow" in (element.attr("rel") or "").lower()
            found.setdefault((url, " ".join(words)[:_MAX_ANCHOR], nofollow), element)
    return found


def _refreshes(page: Page) -> list[Element]:
    """A `Refresh`, in a header or a meta element, as a link."""
    meta = page.document.meta_refresh(page.base)
    targets = (meta and meta[1], page.response.refresh and urls.resolve(page.response.refresh, page.url))
    return [Element("a", {"href": target}) for target in targets if target]


def _description(element: Element) -> str:
    image = element.select_one("img[alt]") or element
    return image.attr("alt") or element.attr("title") or element.attr("aria-label") or ""


def _nearby(element: Element) -> str:
    before, after = element.previous_sibling, element.next_sibling
    left = before.data[-_NEARBY_CHARACTERS:] if type(before) is Text else ""
    right = after.data[:_NEARBY_CHARACTERS] if type(after) is Text else ""
    return f"{left} {right}".strip()


def _describe(page: Page, found: _Found, canonical: str, facts: Facts) -> None:
    """A page gives each target its longest anchor. That is said of the target, so a menu's are stored only once."""
    longest = {url: anchor for url, anchor, _ in sorted(found, key=lambda link: len(link[1]))}
    facts.add_all(page.term, OC.linksTo, map(iri, longest), bulk=True)
    anchors = [Term(f"<{url}> {OC.anchor} {literal(anchor)} .\n") for url, anchor in longest.items() if anchor]
    facts.bulk += [each for each in anchors if facts.once(each)]
    if "nofollow" not in page.robots and (marked := {url for url, _, nofollow in found if nofollow}):
        marked.difference_update(url for url, _, nofollow in found if not nofollow)
        facts.add_all(page.term, OC.nofollowLink, map(iri, sorted(marked)), bulk=True)
    if canonical:
        facts.add(page.term, OC.canonical, iri(canonical), bulk=True)
