"""A page's links, as facts and as leads for the frontier."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from zlib import crc32

from turbohtml import Element, Text

from ontocrawl.extraction.content import Content
from ontocrawl.extraction.outlinks import Detail, Link, Outlinks
from ontocrawl.extraction.page import Page
from ontocrawl.memo import Memo, characters
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDF, Facts, Term, iri, literal, mint
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity, without_stamp

MAX_LINKS = 10_000
_MAX_ANCHOR = 200
_NEARBY_CHARACTERS = 100
_LINKS_IN_A_GROUP = 12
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
    term: Term
    target: Term
    ends_group: bool


_Found = tuple[_Known, Element]


class LinkExtractor:
    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)
        self._content = Content(domain)
        self._known = Memo(self._work_out, _ROOM, characters)

    def extract(self, page: Page, facts: Facts, detail: Detail) -> Outlinks:
        elements = page.document.select("a[href], area[href], frame[src], iframe[src]")
        surplus = max(0, len(elements) - MAX_LINKS)
        del elements[MAX_LINKS:]
        if refresh := page.document.meta_refresh(page.base):
            elements.append(Element("a", {"href": refresh[1]}))
        found, malformed = self._distinct(page, elements)
        links = [known for known, _ in found]
        _describe(page, links, facts)
        dropped = (("malformed-link", malformed), ("too-many-links", surplus)) if malformed or surplus else ()
        if detail is Detail.CONTEXT:
            return Outlinks(tuple(self._in_context(page, found)), dropped, page.language)
        told = [Link(known.url, known.anchor, known.nofollow) for known in links] if detail else []
        return Outlinks(tuple(told), dropped)

    def _distinct(self, page: Page, elements: list[Element]) -> tuple[Iterable[_Found], int]:
        """Each link to another page, with the first element that makes it; and the number of malformed ones."""
        written = {each: url for each in elements if (url := each.attr("href") or each.attr("src") or "#")[0] != "#"}
        references = list(written.values())
        if stamp := self._identity.stamp(references, page.url):
            references = [without_stamp(reference, stamp) for reference in references]
        root, forced = urls.origin(page.base) + "/", "nofollow" if "nofollow" in page.robots else ""
        found: dict[Term, _Found] = {}
        malformed = 0
        for element, reference in zip(written, references, strict=True):
            # Only what is relative to the page's own path cannot be shared with the rest of its site.
            base = root if reference.startswith(_FROM_ROOT) else page.base
            anchor = element.text[: 5 * _MAX_ANCHOR].strip() or _description(element)
            if not (known := self._known[base, reference, anchor, forced or element.attr("rel") or ""]):
                malformed += reference.lstrip().lower().startswith(("http", "//"))
            elif known.term not in found and known.target != page.term:
                found[known.term] = known, element
        return found.values(), malformed

    def _work_out(self, written: tuple[str, str, str, str]) -> _Known | None:
        base, reference, anchor, rel = written
        if not (url := urls.resolve(reference, base)):
            return None
        url, anchor = self._identity.strip(url), " ".join(anchor.split())[:_MAX_ANCHOR]
        nofollow = "nofollow" in rel.lower()
        ends_group = not crc32(url.encode()) % _LINKS_IN_A_GROUP
        return _Known(url, anchor, nofollow, mint("link", url, anchor, nofollow), iri(url), ends_group)

    def _in_context(self, page: Page, found: Iterable[_Found]) -> Iterator[Link]:
        aside = self._content.boilerplate_links(page.document)
        for known, element in found:
            is_aside = element in aside
            yield Link(known.url, known.anchor, known.nofollow, "" if is_aside else _nearby(element), is_aside)


def _description(element: Element) -> str:
    image = element.select_one("img[alt]") or element
    return image.attr("alt") or element.attr("title") or element.attr("aria-label") or ""


def _nearby(element: Element) -> str:
    before, after = element.previous_sibling, element.next_sibling
    left = before.data[-_NEARBY_CHARACTERS:] if type(before) is Text else ""
    right = after.data[:_NEARBY_CHARACTERS] if type(after) is Text else ""
    return f"{left} {right}".strip()


def _describe(page: Page, links: list[_Known], facts: Facts) -> None:
    """A group of links ends where a target's hash says, so a menu falls into the same groups on any page."""
    if not links:
        return
    terms = [known.term for known in links]
    ends = [end for end, known in enumerate(links[:-1], start=1) if known.ends_group]
    groups = []
    for start, end in zip([0, *ends], [*ends, len(links)], strict=True):
        groups.append(group := mint("links", "".join(terms[start:end])))
        if facts.once(group):
            facts.add_all(group, OC.hasLink, terms[start:end], bulk=True)
            facts.bulk += [_described(known) for known in links[start:end] if facts.once(known.term)]
    facts.add_all(page.term, OC.hasLinkGroup, groups, bulk=True)
    facts.add_all(page.term, OC.linksTo, {known.target: None for known in links}, bulk=True)


def _described(known: _Known) -> str:
    """Links are most of all that is stored, so their triples are formatted in one step."""
    term, anchor = known.term, literal(known.anchor)
    lines = f"{term} {RDF.type} {OC.Link} .\n{term} {OC.target} {known.target} .\n{term} {OC.anchor} {anchor} .\n"
    return f"{lines}{term} {OC.nofollow} {literal(True)} .\n" if known.nofollow else lines
