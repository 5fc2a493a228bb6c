"""The hits on a page of results, and the way from each to its thing's own page.

Many result lists show too little to make records, so links count too: a list of links is a list of hits once one of
them is seen to lead to a record's own page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl

from turbohtml import Element

from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.question import record_fields, values_of
from ontocrawl.deepweb.refusal import OVER_BUDGET, RefusalError
from ontocrawl.deepweb.session import SiteClient
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.result_pages import KEYS
from ontocrawl.frontier.scope import compile_pattern
from ontocrawl.store.graph import Row
from ontocrawl.text.tokens import words
from ontocrawl.web import urls
from ontocrawl.web.messages import Request, Response

Signature = tuple[object, ...]
"""Where a link stands in its page, and the shape of its URL. The links of one list share it."""
LinkLists = dict[Signature, dict[str, Element]]

_MOST_LINKS = 3000
_LEVELS = 6
_LISTS_TRIED = 6
_MOST_MISSES = 3
"""A list is given up when so many of its links, and more than half, have led to no record."""
_BATCH = 20
_LONGEST_SNIPPET = 3000
_MENUS = "nav, aside, footer, header:not(main *, article *, li *), [role=navigation]"
_NUMBER = re.compile(r"\d+")


@dataclass(eq=False)
class Hit:
    """One thing that a page of results shows."""

    page: str
    link: str | None
    record: Row | None = None
    """What the page of results says of it."""
    is_main: bool = False
    """That page is about it."""
    is_listed: bool = True
    """False for what only stands beside the results, such as the recommendations of every page."""
    signature: Signature = ()
    has_own_page: bool = False
    """Its link has led to a page about one thing."""
    item: Row | None = None
    """All that the site says of it. None for a link that has not led to a record."""


class HitFinder:
    """Finds and follows the hits of one site, and learns which of its lists of links hold them."""

    def __init__(self, site: SiteClient) -> None:
        self._site, self._holdings = site, site.holdings
        self._fields = [*record_fields(site.session.store.domain).values()]
        self._keys = [each.key for each in self._fields if each.value_type in KEYS]
        self._excluded = [compile_pattern(text) for text in site.settings.exclude]
        self._found, self._missed = Counter[Signature](), Counter[Signature]()
        self._tried: set[str] = set()

    def stated(self, name: str) -> list[Hit]:
        """A hit for each record of the page that is stored as `name`."""
        records = self._holdings.records_on([name])
        hits = [Hit(name, None if row["main"] else row["detailPage"], row, is_main=row["main"]) for row in records]
        self.resolve(hits)
        return hits

    async def with_links(
        self, hits: list[Hit], name: str, page: Page, values: Values, form_page: Page | None, *, explore: bool
    ) -> list[Hit]:
        """These hits of a page, and those that are only links. With `explore`, a few are fetched to find the list."""
        # What the form's own page shows is no answer, unless everything was asked for: that page may be the catalogue.
        standing = self._link_lists(form_page, {}) if form_page and all(map(words, values.values())) else {}
        lists = self._link_lists(page, values)
        fresh = {key: links for key, links in lists.items() if links.keys() != standing.get(key, {}).keys()}
        listed = {url for links in fresh.values() for url in links}
        beside = {url for links in lists.values() for url in links} - listed
        for hit in hits:
            hit.is_listed = hit.link not in beside
        if explore and len(hits) == 1:  # What stands alone may be a heading, which only its own page can show.
            await self.follow([hit for hit in hits if hit.is_listed])
        linked = {hit.link for hit in hits if hit.link}
        sound = [hit for hit in hits if hit.has_own_page or not (hit.link in self._tried or self.is_bare(hit))]
        known = {hit.link for hit in sound} | self._holdings.main_records(listed).keys()
        chosen = [key for key, links in fresh.items() if self._found[key] or not known.isdisjoint(links)]
        # A list of known things may be a changing box of recommendations, unless it shows what was asked for.
        typed = set(words(" ".join(values.values())))
        is_answered = any(self._found[key] or _echo(fresh[key], typed) for key in chosen)
        if explore and not is_answered and not any(hit.is_listed and self.has_key(hit.record) for hit in sound):
            # A menu counts as changed if one of its links has, so the lists with most new links go first.
            news = {key: len(fresh[key].keys() - standing.get(key, {}).keys()) for key in fresh if key not in chosen}
            # A script may show its hits anywhere, even in a drop-down of the header.
            others = [key for key in news if page.response.rendered or not _is_menu(fresh[key])]
            ordered = {key: fresh[key] for key in sorted(others, key=lambda key: -news[key])}
            chosen += await self._explore(name, ordered, typed, is_blind=not chosen)
        further = {url: key for key in chosen for url in fresh[key] if url not in linked}
        if len(further) >= sum(not hit.link for hit in hits):  # Then the records without links describe these.
            hits = [hit for hit in hits if hit.link or self.has_key(hit.record)]
        links = [Hit(name, url, signature=key) for url, key in further.items()]
        self.resolve(links)
        return hits + links

    async def follow(self, hits: Sequence[Hit]) -> None:
        """Fetch the own pages that the store lacks, as far as the budget goes."""
        waiting = [*{hit.link: hit for hit in hits if self.is_unread(hit)}.values()]
        while waiting and not self._site.stopped:
            # Lists that have not proved themselves are tried a few links at a time.
            size = (
                _MOST_MISSES if any(hit.signature and self._is_unproven(hit.signature) for hit in waiting) else _BATCH
            )
            batch, waiting = waiting[:size], waiting[size:]
            await self._site.store(*[hop for hit in batch for hop in await self._fetch(hit.link or "")])
            self.resolve(batch)
            for hit in batch:
                (self._found if hit.has_own_page else self._missed)[hit.signature] += hit.link in self._tried
            waiting = [hit for hit in waiting if self.is_unread(hit)]
        self.resolve(hits)

    def is_unread(self, hit: Hit) -> bool:
        """True if the hit has an own page that is worth fetching, and that the store lacks."""
        if not hit.link or hit.link in self._tried or self._is_given_up(hit.signature):
            return False
        return self._may_fetch(hit.link, hit.page) and not self._holdings.destination(hit.link)

    def is_bare(self, hit: Hit) -> bool:
        """True if the hit's link has led to no record, or if it has neither a link nor more than a name."""
        has_values = any(values_of(hit.item or {}, field.key) for field in self._fields[1:])
        return not hit.has_own_page and bool(self._holdings.destination(hit.link)) if hit.link else not has_values

    def resolve(self, hits: Sequence[Hit]) -> None:
        """Give each hit its item. A new record stands for it until the site is settled, which is slow."""
        own = self._holdings.main_records(hit.link for hit in hits if hit.link)
        listed = {row["record"]: row for row in self._holdings.records_on(hit.page for hit in hits if hit.record)}
        records = [own.get(hit.link or "") or (hit.record and listed.get(hit.record["record"])) for hit in hits]
        items = self._holdings.items_of(filter(None, records))
        for hit, record in zip(hits, records, strict=True):
            hit.has_own_page, hit.item = hit.link in own, items.get(record["item"], record) if record else None

    def has_key(self, row: Row | None) -> bool:
        """True if a record has a value that identifies its thing, such as an ISBN."""
        return any(values_of(row or {}, key) for key in self._keys)

    def key(self, hit: Hit) -> str:
        """What tells a hit from those of other pages of the same results."""
        stated = [values_of(hit.record, field.key) for field in self._fields] if hit.record else []
        return str(stated) if hit.record and (not hit.link or self.has_key(hit.record)) else hit.link or ""

    async def _explore(self, name: str, lists: LinkLists, typed: set[str], *, is_blind: bool) -> list[Signature]:
        """The first list that leads to a record. Those that show the words asked for go first, the others if blind."""
        echoes = {key: _echo(links, typed) for key, links in lists.items() if not self._is_given_up(key)}
        is_blind &= not any(self._found[key] for key in self._found if key)
        likely = (key for key in echoes if echoes[key] or is_blind)
        for key in sorted(likely, key=lambda key: -echoes[key])[:_LISTS_TRIED]:
            unread = (hit for url in lists[key] if self.is_unread(hit := Hit(name, url, signature=key)))
            for hit in islice(unread, 1 + bool(echoes[key])):
                await self.follow([hit])
                if hit.item:
                    return [key]
        return []

    def _is_unproven(self, key: Signature) -> bool:
        return self._found[key] <= self._missed[key]

    def _is_given_up(self, key: Signature) -> bool:
        """The links of records, which have no signature, are given up only if none of them works."""
        found, missed = self._found[key], self._missed[key]
        return missed >= _MOST_MISSES and missed > found if key else missed >= _BATCH and not found

    async def _fetch(self, url: str) -> list[Response]:
        try:
            hops = await self._site.fetch(Request(url), "a hit's own page")
        except RefusalError as refusal:
            if refusal.reason == OVER_BUDGET:
                return []
            self._site.session.progress.dropped[refusal.reason] += 1
            hops = []
        self._tried.add(url)
        return hops

    def _may_fetch(self, url: str, source: str) -> bool:
        if not urls.is_web(url) or urls.site(url) not in (self._site.name, urls.site(source)):
            return False
        return not any(pattern.search(url) for pattern in self._excluded) and not self._site.session.loader.safety.acts(
            url
        )

    def _link_lists(self, page: Page, values: Values) -> LinkLists:
        """The page's links within its site, less those that only sort, filter or page the same results."""
        loader, site = self._site.session.loader, urls.site(page.url)
        here, _, query = page.url.partition("?")
        asked = {name: value for name, value in parse_qsl(query) if value in values.values()}
        constants = {name: value for name, value in parse_qsl(query) if name not in asked}
        lists: LinkLists = defaultdict(dict)
        for link in page.document.select("a[href]:not([rel~=nofollow i])")[:_MOST_LINKS]:
            url = urls.resolve(link.attr("href") or "", page.base)
            if not url or not urls.is_web(url) or urls.site(url) != site or url == page.url:
                continue
            url = loader.tokens.identity.lasting(url, page.url, page.document)
            path, _, query = url.partition("?")
            pairs = dict(parse_qsl(query))
            # Where one script serves a whole site, its other parameters tell a search from a thing's own page.
            is_same_script = path == here and all(pairs.get(name, value) == value for name, value in constants.items())
            is_same_search = is_same_script and any(value in pairs.get(name, "") for name, value in asked.items())
            if not is_same_search and loader.safety.is_page_link(url, link.text.strip()[:200]):
                lists[(*_place(link), path.count("/"), *sorted(pairs))].setdefault(url, link)
        return lists


def _place(link: Element) -> Iterable[str]:
    above = [each for each in islice(link.ancestors, _LEVELS) if isinstance(each, Element)]
    yield from (each.tag for each in above)
    # Rows are often classed as odd and even, so only the link and a wrapper of its own count by class.
    for element in (link, *(each for each in above[:1] if each.tag not in ("li", "tr"))):
        yield _NUMBER.sub("", (element.attr("class") or "").partition(" ")[0])


def _is_menu(links: dict[str, Element]) -> bool:
    return bool(next(iter(links.values())).closest(_MENUS))


def _own_box(link: Element, links: dict[str, Element]) -> Element:
    """The largest element near a link that holds no other of its list, and is no longer than a snippet."""
    box, others = link, set(links.values()) - {link}
    for above in islice(link.ancestors, _LEVELS // 2):
        if (
            not isinstance(above, Element)
            or len(above.text) > _LONGEST_SNIPPET
            or not others.isdisjoint(above.select("a"))
        ):
            break
        box = above
    return box


def _echo(links: dict[str, Element], typed: set[str]) -> float:
    """The share of the first links that stand in a snippet with the words asked for.

    A link that only repeats those words counts half, as it may be a breadcrumb or an offer to write such a page.
    """
    sample, telling = [*islice(links.values(), 5)], {word for word in typed if len(word) > 2} or typed
    score = 0.0
    for link in sample:
        snippet = link.closest("li, tr, article, dl") or _own_box(link, links)
        if not telling.isdisjoint(words(snippet.text[:_LONGEST_SNIPPET])):
            score += 0.5 if typed.issuperset(words(link.text[:_LONGEST_SNIPPET])) else 1
    return score / len(sample)
