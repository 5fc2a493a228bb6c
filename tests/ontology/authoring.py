"""Small ontologies, written in a line or two."""

from ontocrawl.ontology.load import load_domain

PREFIXES = """@prefix : <http://example.org/my#> .
@prefix book: <https://w3id.org/ontocrawl/books#> .
@prefix oc: <https://w3id.org/ontocrawl/ns#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def write(path, body, *, iri="http://example.org/my", imports=()):
    header = f"<{iri}> a owl:Ontology" + "".join(f" ; owl:imports <{each}>" for each in imports) + " .\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PREFIXES + (header if iri else "") + body, encoding="utf-8")
    return path


def compiled(folder, body, **options):
    return load_domain(write(folder / "my.ttl", body), **options)


def by_name(domain):
    return {concept.name: concept for concept in domain.concepts.values()}
