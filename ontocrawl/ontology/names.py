"""The parts of an IRI, and its short form with a prefix."""

import re
from collections.abc import Mapping

from ontocrawl.rdf import OWL, RDF, RDFS, XSD

BUILT_IN_PREFIXES = {"owl": str(OWL), "rdf": str(RDF), "rdfs": str(RDFS), "xsd": str(XSD)}


def local_name(iri: str) -> str:
    return re.split("[#/:]", iri.rstrip("#/"))[-1]


def namespace(iri: str) -> str:
    return iri.rstrip("#/").removesuffix(local_name(iri))


def prefixed(iri: str, prefixes: Mapping[str, str]) -> str:
    """An IRI as a query could spell it, by a named prefix rather than the empty one."""
    for prefix, space in sorted(prefixes.items(), key=lambda pair: not pair[0]):
        if iri.startswith(space) and re.fullmatch(r"\w[\w-]*", name := iri.removeprefix(space)):
            return f"{prefix}:{name}"
    return iri
