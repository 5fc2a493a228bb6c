"""URLs that would only repeat a page: its canonical URL, and those that differ from it in a part that does not matter.

Which parameters and path segments do not matter is learned for each site, from pairs of pages that were fetched.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontocrawl.frontier.novelty import Gain
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.rdf import Term
from ontocrawl.web import urls

_PROOFS_ON_A_SITE = 3
"""A part must have been idle on this many different pages, and with this many different values."""
_PROOFS_FOR_A_PATH = 2
_MOST_PARTS = 8
_NUMBER = re.compile(r"(?<![^/=_-])\d{1,4}(?![^/&._-])")

_Fingerprints = frozenset[Term]


@dataclass(slots=True)
class Duplicates:
    """The duplicates of one site. A `path` is the shape of a URL's path, since `id` may matter on one and not another.

    One pair of different pages shows for good that a part matters on their path.
    """

    _pages: dict[str, _Fingerprints] = field(default_factory=dict)
    _canonicals: dict[str, _Fingerprints] | None = field(default_factory=dict)
    """The pages by their canonical URLs; None once two different pages have named the same."""
    _without: dict[tuple[str, str], _Fingerprints] = field(default_factory=dict)
    """The first page for a part and the rest of its URL."""
    _matters: set[tuple[str, str]] = field(default_factory=set)
    _idle: dict[str, Counter[str]] = field(default_factory=dict)
    """By path, how often each part made no difference."""
    _proofs: dict[str, tuple[set[Term], set[str]]] = field(default_factory=dict)
    """By part, the pages and the values with which it made none."""

    def learn(self, outcome: Outcome, gain: Gain, path: str) -> None:
        if not (page := frozenset(outcome.outlinks.summary.fingerprints)):
            return
        self._pages[outcome.url] = page
        if self._canonicals is not None and _is_credible(outcome):
            named = self._page(outcome.outlinks.canonical) or self._canonicals.setdefault(
                outcome.outlinks.canonical, page
            )
            if not named & page:
                self._canonicals = None
        for part, value, rest in _parts(outcome.url):
            if (path, part) in self._matters:
                continue
            other = self._without.get((part, rest)) or self._page(rest)
            self._without.setdefault((part, rest), page)
            if other is page or (other and other & page and not gain.values):
                self._prove(path, part, min(other), value)
            elif other:
                self._matters.add((path, part))
                self._idle.get(path, Counter()).pop(part, None)

    def is_repeat(self, url: str, path: str) -> bool:
        """Whether a URL that was never fetched is known to give a page that was."""
        if self._page(url):
            return True
        idle = [part for part, count in self._idle.get(path, {}).items() if self._is_proven(part, count)]
        rests = {part: rest for part, _, rest in _parts(url)} if idle else {}
        return any((part, rests.get(part, url)) in self._without or self._page(rests.get(part, "")) for part in idle)

    def _page(self, url: str) -> _Fingerprints | None:
        return self._pages.get(url) or (self._canonicals or {}).get(url)

    def _prove(self, path: str, part: str, page: Term, value: str) -> None:
        self._idle.setdefault(path, Counter())[part] += 1
        pages, values = self._proofs.setdefault(part, (set(), set()))
        if min(len(pages), len(values)) < _PROOFS_ON_A_SITE:
            pages.add(page)
            values.add(value)

    def _is_proven(self, part: str, count: int) -> bool:
        pages, values = self._proofs[part]
        return count >= _PROOFS_FOR_A_PATH and min(len(pages), len(values)) >= _PROOFS_ON_A_SITE


def _parts(url: str) -> Iterator[tuple[str, str, str]]:
    """Each parameter, the whole query, and each segment: its name, its value, and the URL without it."""
    address, mark, query = url.partition("?")
    pairs = query.split("&") if query else []
    for pair in pairs[:_MOST_PARTS]:
        others = "&".join(each for each in pairs if each != pair)
        yield pair.partition("=")[0] + "=", pair, f"{address}?{others}" if others else address
    if len(pairs) > 1:
        yield "&".join(sorted(pair.partition("=")[0] for pair in pairs)), query, address
    segments = urls.target(address).split("/")[1:]
    for index, segment in enumerate(segments[:_MOST_PARTS]):
        rest = "/".join(segments[:index] + segments[index + 1 :])
        yield f"{index}/{len(segments)}", segment, f"{urls.origin(url)}/{rest}{mark}{query}"


def _is_credible(outcome: Outcome) -> bool:
    """Sites often name the home page as every page's canonical URL, or a list's first page as that of the others."""
    url, canonical = outcome.url, outcome.outlinks.canonical
    if not canonical or urls.site(canonical) != urls.site(url) or urls.target(canonical) == "/":
        return False
    own, named = urls.target(url), urls.target(canonical)
    if not set(_NUMBER.findall(own.partition("?")[0] if outcome.has_main else own)) <= set(_NUMBER.findall(named)):
        return False
    return outcome.has_main or not own.startswith(named.partition("?")[0])
