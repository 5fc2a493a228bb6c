"""The entries that may be called, as their search actions describe them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from ontocrawl.deepweb.limits import Limits
from ontocrawl.errors import InputError
from ontocrawl.store.graph import Graph
from ontocrawl.web import urls


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    """One use of one control: what it searches, and in which role."""

    name: str
    label: str = ""
    type: str = "text"
    concept: str = ""
    score: float = 0.0
    keywords: bool = False
    bound: str = ""
    """`Lower` or `Upper`, for an end of a range."""
    worded_bound: str = ""
    """The same for a field such as "Max price", which may have no partner."""
    part: str = ""
    """`GivenName`, `FamilyName`, `Day`, `Month` or `Year`, for a value that is split over several fields."""
    selector: str = ""
    option: str | None = None
    """What the menu `selector` must be set to for this use of the box."""

    @property
    def is_choice(self) -> bool:
        return self.type in ("select", "radio", "checkbox")


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A search form of the domain, or a search that a site declares."""

    iri: str
    site: str
    """The site's IRI."""
    site_name: str
    method: str
    """Empty if only a script can submit it."""
    template: str
    pages: tuple[str, ...] = ()
    """Where its form is shown. A search that a site declares has no form."""
    encoding: str = ""
    parameters: tuple[Parameter, ...] = ()
    evidence: float = 0.0
    """How likely it is to be the site's own search, before it has been asked."""

    @property
    def address(self) -> str:
        """Where it sends to, or else where it is shown."""
        return re.split(r"[?{]", self.template)[0] or self.pages[0]


def read_entries(graph: Graph, sites: Sequence[str] = ()) -> list[Entry]:
    """Those of the given sites, or of all. The best of each site come first."""
    parameters = defaultdict(list)
    for row in graph.select("deepweb/parameters"):
        parameters[row.pop("action")].append(
            Parameter(**{key: value for key, value in row.items() if value is not None})
        )
    entries = []
    for iri, group in groupby(graph.select("deepweb/entries"), itemgetter("entry")):
        first, *others = group
        entry = Entry(
            iri=iri,
            site=first["site"],
            site_name=first["name"],
            method=first["method"] or "",
            template=first["template"] or "",
            pages=tuple(row["page"] for row in (first, *others) if row["page"]),
            encoding=first["encoding"] or "",
            parameters=tuple(parameters[first["action"]]),
            evidence=float(first["evidence"]),
        )
        entries.append(entry)
    return [entry for entry in entries if not sites or entry.site_name in sites]


def chosen_entries(graph: Graph, limits: Limits) -> list[Entry]:
    """Those that the user allows. Finding none is an error."""
    sites = limits.sites
    if entries := read_entries(graph, [*map(site_name, sites)]):
        named = {
            name: [each for each in entries if name in (each.iri, each.address, *each.pages)] for name in limits.entries
        }
        if unknown := [name for name in named if not named[name]]:
            raise InputError(f"No entry is called {unknown[0]}. `ontocrawl query entries` lists them.")
        return [entry for entry in entries if not named or any(entry in each for each in named.values())]
    if others := sorted({entry.site_name for entry in read_entries(graph)}):
        raise InputError(f"No entry is known on {', '.join(sites)}. There are entries on {', '.join(others[:10])}.")
    raise InputError("The store holds no deep-web entry. Find some first, with `ontocrawl run --goal entries URL`.")


def site_name(host_or_url: str) -> str:
    url = urls.resolve(host_or_url if "//" in host_or_url else f"http://{host_or_url}")
    return urls.site(url) if url else host_or_url


def by_site(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    sites = defaultdict(list)
    for entry in entries:
        sites[entry.site_name].append(entry)
    return dict(sites)
