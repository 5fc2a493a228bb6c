"""Narrows a search or an export by words, sites, a class or relevance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontocrawl.errors import InputError
from ontocrawl.fulltext.documents import Searchable
from ontocrawl.fulltext.index import TextIndex
from ontocrawl.ontology.names import local_name, prefixed
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls
from ontocrawl.wording import closest, did_you_mean


@dataclass(frozen=True, slots=True)
class Selection:
    """What a user wants of a store. Every part that is given must hold."""

    words: str | None = None
    sites: Sequence[str] = ()
    """Hosts or URLs, any of which will do. Without a port, any port is meant."""
    of_class: str | None = None
    """A class of the ontology. A page counts if it has a record of it or, for a class without records, mentions it."""
    relevant: bool = False

    def __bool__(self) -> bool:
        return bool(self.words is not None or self.sites or self.of_class or self.relevant)

    def things(
        self, reader: StoreReader, kind: Searchable, notify: Callable[[str], None] = lambda message: None
    ) -> set[str] | None:
        """The IRIs of the pages, items or records that are wanted. None stands for all."""
        graph, pages, things = reader.graph, [], []
        if self.sites:
            pages.append({row["page"] for row in graph.select("text/site-pages", site=_sites(reader, self.sites))})
        if self.relevant:
            pages.append({row["page"] for row in graph.select("text/relevant")})
        if pages and kind is not Searchable.PAGE:
            shown = graph.select("text/on-pages", page=map(NamedNode, set.intersection(*pages)))
            things.append({row[kind.value] for row in shown})
        else:
            things += pages
        if self.of_class:
            things.append(_members(reader, self.of_class, kind))
        if self.words is not None:
            things.append(set(TextIndex(reader, notify).keys(self.words, kind)))
        return set.intersection(*things) if things else None


def _sites(reader: StoreReader, typed: Sequence[str]) -> Iterator[NamedNode]:
    known = {row["site"]: row["node"] for row in reader.graph.select("views/sites")}
    for text in typed:
        url = urls.resolve(text if "://" in text else f"http://{text.strip()}")
        name = urls.site(url) if url else text
        if not (named := [site for site in known if name in (site, site.rpartition(":")[0])]):
            advice = did_you_mean(closest(name, known), "`ontocrawl query sites` lists them.")
            raise InputError(f"The store has no site {text}.{advice}")
        yield from (NamedNode(known[site]) for site in named)


def _members(reader: StoreReader, typed: str, kind: Searchable) -> set[str]:
    domain = reader.domain
    names = {
        name.casefold(): iri
        for iri in domain.classes
        for name in (iri, prefixed(iri, domain.prefixes), local_name(iri))
    }
    if not (iri := names.get(typed.strip().casefold())):
        advice = did_you_mean(closest(typed, map(local_name, domain.classes)), "`ontocrawl ontology check` lists them.")
        raise InputError(f"The ontology has no class {typed}.{advice}")
    classes = [NamedNode(each) for each in sorted({iri, *domain.below(iri)})]
    found = {row[kind.value] for row in reader.graph.select("text/members", kind=classes)}
    has_records = any(iri == shape.iri or iri in domain.below(shape.iri) for shape in compile_shapes(domain))
    if kind is Searchable.PAGE and not (found or has_records):
        return {row["page"] for row in reader.graph.select("text/mentions", concept=classes)}
    return found
