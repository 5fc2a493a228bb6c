"""The exports that there are, and the formats of each. `api/exports.py` writes them."""

from enum import StrEnum

from ontocrawl.errors import InputError
from ontocrawl.store.query.formats import RDF_FORMATS, ROW_FORMATS, SUFFIXES, Format, refuse_binary


class Export(StrEnum):
    """What `ontocrawl export` can write."""

    PAGES = "pages"
    FORMS = "forms"
    RECORDS = "records"
    ITEMS = "items"
    TEXT = "text"
    GRAPH = "graph"
    OWL = "owl"


FORMATS: dict[str, tuple[str, ...]] = {
    Export.PAGES: ROW_FORMATS,
    Export.FORMS: ROW_FORMATS,
    Export.RECORDS: (*ROW_FORMATS, Format.JSONLD, "sqlite"),
    Export.ITEMS: (*ROW_FORMATS, Format.JSONLD, "sqlite"),
    Export.TEXT: (*ROW_FORMATS, "markdown"),
    Export.GRAPH: tuple(RDF_FORMATS),
    Export.OWL: (Format.RDFXML, Format.TURTLE, Format.JSONLD),
}
"""The first is the default."""


def choose_format(what: str, format: str | None, suffix: str = "") -> str:
    """Without a format, the one that a file's suffix names, or else the default."""
    if what not in FORMATS:
        raise InputError(f"There is no export named {what}. Choose from: {', '.join(Export)}.")
    name = (format or suffix).lower().removeprefix(".")
    if (name := SUFFIXES.get(name, name)) in FORMATS[what]:
        return name
    if format:
        raise InputError(f"The {what} export has no format {format}. Choose from: {', '.join(FORMATS[what])}.")
    refuse_binary(name)
    return FORMATS[what][0]
