"""The entries that may be called, as their search actions describe them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from ontocrawl.errors import InputError
from ontocrawl.store.graph import Graph
from ontocrawl.web import urls


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    name: str
    label: str = ""
    type: str = "text"
    concept: str = ""
    score: float = 0.0
    keywords: bool = False
    bound: str = ""
    """`Lower` or `Upper`, for an end of a range."""
    part: str = ""
    """`GivenName`, `FamilyName`, `Day`, `Month` or `Year`, for a value that is split over several fields."""
    selector: str = ""
    option: str = ""
    """What the menu `selector` must be set to for this use of the box."""

    @property
    def is_choice(self) -> bool:
        return self.type in ("select", "radio", "checkbox")


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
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

    @property
    def address(self) -> str:
        """Where it sends to. Entries with one address are doors to one search."""
        return re.split(r"[?{]", self.template)[0] or self.pages[0]


def read_entries(graph: Graph, sites: Sequence[str] = ()) -> list[Entry]:
    """Those of the given sites, or of all."""
    parameters = defaultdict(list)
    for row in graph.select("deepweb/parameters"):
        parameters[row.pop("action")].append(Parameter(**{key: value for key, value in row.items() if value}))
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
        )
        entries.append(entry)
    return [entry for entry in entries if not sites or entry.site_name in sites]


def chosen_entries(graph: Graph, sites: Sequence[str]) -> list[Entry]:
    """As `read_entries`, for sites as a user writes them. Finding none is an error."""
    if entries := read_entries(graph, [*map(site_name, sites)]):
        return entries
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
