"""A domain's ontology, imports and vocabulary as one OWL 2 DL ontology that needs no other file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple, parse

from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.entities import ANNOTATION_PROPERTY, DATATYPE, RESERVED, entities
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.project import vocabulary_files
from ontocrawl.rdf import OC, OWL, RDF, node
from ontocrawl.walks import distances

_TYPE = node(RDF.type)
_ONTOLOGY = node(OWL.Ontology)


def standalone(domain: Domain, iri: str, facts: Iterable[Triple] = ()) -> Iterator[Triple]:
    """A header of this IRI, the facts, the axioms, and the declaration that OWL 2 DL wants for each term.

    Evidence and settings terms are kept only if they are in use, so that Protégé shows little but the core.
    """
    yield Triple(NamedNode(iri), _TYPE, _ONTOLOGY)
    used: set[object] = set()
    for fact in facts:
        used.update(term for term in fact if isinstance(term, NamedNode) and term.value in OC)
        yield fact
    body = _axioms(domain, used)
    kinds = {quad.object.datatype.value: DATATYPE for quad in body if isinstance(quad.object, Literal)}
    kinds |= {quad.predicate.value: ANNOTATION_PROPERTY for quad in body} | entities(TripleIndex.of_quads(body))
    own = (term for term in sorted(kinds) if not term.startswith(RESERVED))
    declarations = (Triple(NamedNode(term), _TYPE, NamedNode(kinds[term])) for term in own)
    yield from dict.fromkeys([*(quad.triple for quad in body), *declarations])


def _axioms(domain: Domain, used: set[object]) -> list[Quad]:
    axioms = list(parse(domain.axioms, RdfFormat.N_TRIPLES, lenient=True))
    headers = {quad.subject for quad in axioms if quad.predicate == _TYPE and quad.object == _ONTOLOGY}
    about: dict[object, list[Quad]] = defaultdict(list)
    for quad in axioms:
        if quad.subject not in headers:
            about[quad.subject].append(quad)

    def terms_about(subject: object) -> list[object]:
        return [term for quad in about.get(subject, ()) for term in (quad.predicate, quad.object)]

    parts = vocabulary_files()
    bundled = {quad for path in parts["evidence"] + parts["settings"] for quad in read_document(path).quads}
    # A term that the user's ontology says something about is in use.
    minor: list[object] = [
        subject for subject in {quad.subject for quad in bundled} & about.keys() if _all_among(about[subject], bundled)
    ]
    optional = distances(minor, lambda subject: [term for term in terms_about(subject) if isinstance(term, BlankNode)])
    kept = distances([*(about.keys() - optional), *used], terms_about)
    return [quad for subject, quads in about.items() if subject in kept for quad in quads]


def _all_among(quads: list[Quad], bundled: set[Quad]) -> bool:
    return all(quad in bundled or isinstance(quad.object, BlankNode) for quad in quads)
