"""Narrows a search or an export by words, sites, a class or relevance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pyoxigraph import NamedNode

from ontocrawl.errors import InputError
from ontocrawl.fulltext.documents import Searchable
from ontocrawl.fulltext.index import Keep, TextIndex
from ontocrawl.ontology.names import local_name, prefixed
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls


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

    def filter(
        self, reader: StoreReader, kind: Searchable, notify: Callable[[str], None] = lambda message: None
    ) -> Keep:
        sites = _sites(reader, self.sites) if self.sites else None
        members = _members(reader, self.of_class, kind) if self.of_class else None
        relevant = {row["page"] for row in reader.graph.select("text/relevant")} if self.relevant else None
        matching = set(TextIndex(reader, notify).keys(self.words, kind)) if self.words is not None else None

        def keep(key: str, page: str) -> bool:
            return (
                (matching is None or key in matching)
                and (members is None or key in members)
                and (relevant is None or page in relevant)
                and (sites is None or urls.site(page) in sites)
            )

        return keep


def _sites(reader: StoreReader, typed: Sequence[str]) -> set[str]:
    known, found = [row["site"] for row in reader.graph.select("text/sites")], set()
    for text in typed:
        url = urls.resolve(text if "://" in text else f"http://{text.strip()}")
        name = urls.site(url) if url else text
        if not (named := {site for site in known if name in (site, site.rpartition(":")[0])}):
            raise InputError(
                f"The store has no site {text}. {_advice(name, known, '`ontocrawl query sites` lists them.')}"
            )
        found |= named
    return found


def _members(reader: StoreReader, typed: str, kind: Searchable) -> set[str]:
    domain = reader.domain
    names = {
        name.casefold(): iri
        for iri in domain.classes
        for name in (iri, prefixed(iri, domain.prefixes), local_name(iri))
    }
    if not (iri := names.get(typed.strip().casefold())):
        advice = _advice(typed, list(map(local_name, domain.classes)), "`ontocrawl ontology check` lists them.")
        raise InputError(f"The ontology has no class {typed}. {advice}")
    classes = [NamedNode(each) for each in sorted({iri, *domain.below(iri)})]
    found = {row[kind.value] for row in reader.graph.select("text/members", kind=classes)}
    has_records = any(iri == shape.iri or iri in domain.below(shape.iri) for shape in compile_shapes(domain))
    if kind is Searchable.PAGE and not (found or has_records):
        return {row["page"] for row in reader.graph.select("text/mentions", concept=classes)}
    return found


def _advice(typed: str, known: list[str], otherwise: str) -> str:
    return next((f"Did you mean {each}?" for each in get_close_matches(typed, known, 1)), otherwise)
