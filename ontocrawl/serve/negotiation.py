"""Which format a client wants, from its Accept header (RFC 9110, section 12.5.1)."""

from collections.abc import Mapping
from typing import NamedTuple

from ontocrawl.store.query.formats import Format

# In the server's order of preference. Some clients know a format only by an older or plainer name.
FOR_RESULTS = {
    "application/sparql-results+json": Format.JSON,
    "application/sparql-results+xml": Format.XML,
    "text/csv": Format.CSV,
    "text/tab-separated-values": Format.TSV,
    "application/json": Format.JSON,
    "application/xml": Format.XML,
}
FOR_TRIPLES = {
    "text/turtle": Format.TURTLE,
    "application/n-triples": Format.NTRIPLES,
    "application/rdf+xml": Format.RDFXML,
    "application/ld+json": Format.JSONLD,
    "application/n-quads": Format.NQUADS,
    "application/trig": Format.TRIG,
    "text/n3": Format.TURTLE,
    "application/json": Format.JSONLD,
    "application/xml": Format.RDFXML,
    "text/csv": Format.CSV,
    "text/tab-separated-values": Format.TSV,
}


class Negotiated(NamedTuple):
    """The media type chosen for an answer, and the format that writes it."""

    media_type: str
    format: Format


def choose(accept: str, offers: Mapping[str, Format]) -> Negotiated | None:
    """The offer with the highest quality; among equals, one that was named rather than matched by a wildcard."""
    qualities = dict(map(_quality, (accept.strip() or "*/*").lower().split(",")))

    def rank(offer: str) -> tuple[float, bool]:
        ranges = (offer, f"{offer.partition('/')[0]}/*", "*/*")
        return next((qualities[each] for each in ranges if each in qualities), 0), offer in qualities

    best = max(offers, key=rank)
    return Negotiated(best, offers[best]) if rank(best)[0] > 0 else None


def _quality(item: str) -> tuple[str, float]:
    media_range, *parameters = (part.strip() for part in item.split(";"))
    try:
        return media_range, next((float(each[2:]) for each in parameters if each.startswith("q=")), 1)
    except ValueError:
        return media_range, 1
