"""A page's links: an edge and an anchor for the graph, and their context for the frontier."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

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
_NEARBY_CHARACTERS = 100
_ROOM = 5_000_000
_FROM_ROOT = ("/", "http://", "https://")


@dataclass(slots=True)
class _Known:
    """A link with its terms. A site repeats its menus on every page, so they are worked out once.

    It is never changed, but a frozen class takes four times as long to make.
    """

    url: str
    anchor: str
    nofollow: bool
    is_next: bool
    target: Term
    triple: Term
    """That which gives the target its anchor, as a line of N-Triples."""


_Found = tuple[_Known, Element]


class LinkExtractor:
    """Finds the links of a page, and its canonical URL. Targets lose their session ids and tracking parameters."""

    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)
        self._known = Memo(self._work_out, _ROOM, characters)

    def extract(self, page: Page, facts: Facts, detail: Detail) -> Outlinks:
        elements = page.document.select(_LINKS)
        surplus = max(0, len(elements) - MAX_LINKS)
        elements[MAX_LINKS:] = _refreshes(page)
        written = {each: url for each in elements if (url := each.attr("href") or each.attr("src") or "#")[0] != "#"}
        stamp = self._identity.stamp(list(written.values()), page.url)
        found, malformed = self._distinct(page, written, stamp)
        canonical = self._canonical(page, stamp)
        _describe(page, [known for known, _ in found], canonical, facts)
        dropped = (("malformed-link", malformed), ("too-many-links", surplus)) if malformed or surplus else ()
        if not detail:
            return Outlinks(dropped=dropped)
        return Outlinks(tuple(self._told(page, found, stamp, detail)), dropped, page.language, canonical=canonical)

    def _distinct(self, page: Page, written: dict[Element, str], stamp: str) -> tuple[Collection[_Found], int]:
        """Each link to another page, with the first element that makes it; and the number of malformed ones."""
        root, forced = urls.origin(page.base) + "/", "nofollow" if "nofollow" in page.robots else ""
        found: dict[tuple[Term, bool], _Found] = {}
        malformed = 0
        for element, reference in written.items():
            if stamp:
                reference = without_stamp(reference, stamp)
            # Only what is relative to the page's own path cannot be shared with the rest of its site.
            base = root if reference.startswith(_FROM_ROOT) else page.base
            anchor = element.text[: 5 * _MAX_ANCHOR].strip() or _description(element)
            if not (known := self._known[base, reference, anchor, forced + (element.attr("rel") or "")]):
                malformed += reference.lstrip().lower().startswith(("http", "//"))
            elif known.target != page.term:
                found.setdefault((known.triple, known.nofollow), (known, element))
        return found.values(), malformed

    def _work_out(self, written: tuple[str, str, str, str]) -> _Known | None:
        base, reference, anchor, rel = written
        if not (url := urls.resolve(reference, base)):
            return None
        url, anchor, rel = self._identity.strip(url), " ".join(anchor.split())[:_MAX_ANCHOR], rel.lower()
        triple = Term(f"<{url}> {OC.anchor} {literal(anchor)} .\n")
        return _Known(url, anchor, "nofollow" in rel, "next" in rel, iri(url), triple)

    def _canonical(self, page: Page, stamp: str) -> str:
        element = page.document.select_one('link[rel~="canonical" i][href]')
        reference = (element and element.attr("href")) or ""
        url = reference and urls.resolve(without_stamp(reference, stamp) if stamp else reference, page.base)
        return url if url and (url := self._identity.strip(url)) != page.url else ""

    def _told(self, page: Page, found: Collection[_Found], stamp: str, detail: Detail) -> Iterator[Link]:
        for known, element in found:
            nearby = _nearby(element) if detail is Detail.CONTEXT else ""
            stamped = self._stamped(page, element, known) if stamp else ""
            yield Link(known.url, known.anchor, known.nofollow, nearby, known.is_next, stamped)

    def _stamped(self, page: Page, element: Element, known: _Known) -> str:
        written = urls.resolve(element.attr("href") or element.attr("src") or "", page.base)
        return written if written and self._identity.strip(written) != known.url else ""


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


def _describe(page: Page, links: list[_Known], canonical: str, facts: Facts) -> None:
    """An anchor is said of the target, so a menu's anchors are stored once however many pages have it."""
    facts.add_all(page.term, OC.linksTo, {known.target: None for known in links}, bulk=True)
    facts.bulk += [known.triple for known in links if known.anchor and facts.once(known.triple)]
    if "nofollow" not in page.robots and (marked := {known.target for known in links if known.nofollow}):
        marked.difference_update(known.target for known in links if not known.nofollow)
        facts.add_all(page.term, OC.nofollowLink, sorted(marked), bulk=True)
    if canonical:
        facts.add(page.term, OC.canonical, iri(canonical), bulk=True)
