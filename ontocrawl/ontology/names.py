"""Namespaces as plain text, which is how Oxigraph and compiled concepts name things, and how an IRI splits."""

import re
from collections.abc import Mapping

from ontocrawl import rdf

OC, OWL, RDF, RDFS, SKOS, XSD = map(str, (rdf.OC, rdf.OWL, rdf.RDF, rdf.RDFS, rdf.SKOS, rdf.XSD))
BUILT_IN_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}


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
