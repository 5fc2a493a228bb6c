"""Proposals as OWL files that import the user's ontology and open in Protégé."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontocrawl import rdf
from ontocrawl.errors import InputError
from ontocrawl.learn.proposals import Proposal, ProposalKind
from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.io.imports import BUNDLED_BASE, CATALOG, VOCABULARY_IRI, catalog
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.project import VOCABULARY, bundled_names
from ontocrawl.paths import ONTOLOGIES
from ontocrawl.store.files.learned import LearningFiles, extends
from ontocrawl.store.files.output import replacing
from ontocrawl.store.graph import to_ntriples

OC = Namespace(str(rdf.OC))
PENDING = "pending"
_MARKS = {"accept": True, "accepted": True, "yes": True, "reject": False, "rejected": False, "no": False}

Triple = tuple[Node, URIRef, Node]


class TermFile:
    """One of the store's files of learned terms. What the user has added to it by hand is kept."""

    def __init__(self, path: Path, domain: Domain, *, fresh: bool = False) -> None:
        self._path = path
        self._domain = domain
        learned = LearningFiles(path.parent).learned
        self._ontology = URIRef(_iri_of(domain, path))
        self._names = Namespace(f"{_iri_of(domain, learned)}#")
        self._graph = Graph(bind_namespaces="core")
        if path.exists() and not fresh:
            self._read()
        else:
            self._add([(self._ontology, RDF.type, OWL.Ontology), (self._ontology, OWL.imports, URIRef(domain.iri))])
            if path != learned and extends(learned, domain):
                self._add([(self._ontology, OWL.imports, URIRef(_iri_of(domain, learned)))])

    def _read(self) -> None:
        if not extends(self._path, self._domain):
            raise InputError(f"{self._path} was made for another ontology. Move it away to learn for this one.")
        document = read_document(self._path)
        self._ontology = URIRef(document.iri or self._ontology)
        self._graph.parse(data=to_ntriples(quad.triple for quad in document.quads), format="nt")

    def accept(self, proposal: Proposal) -> None:
        self._graph.remove((None, OC.rejectedTerm, Literal(proposal.term)))
        if proposal.kind is ProposalKind.SYNONYM and proposal.parent:
            self._add([(URIRef(proposal.parent), OC.synonym, Literal(proposal.term))])
        else:
            self._add(self._declaration(proposal))

    def reject(self, term: str) -> None:
        self.discard(term)
        self._add([(self._ontology, OC.rejectedTerm, Literal(term))])

    def discard(self, term: str) -> None:
        for entity in list(self._graph.subjects(RDFS.label, Literal(term))):
            self._graph.remove((entity, None, None))
            self._graph.remove((None, RDFS.subClassOf, entity))
        self._graph.remove((None, OC.synonym, Literal(term)))

    @property
    def terms(self) -> set[str]:
        return {str(term) for naming in (RDFS.label, OC.synonym) for term in self._graph.objects(None, naming)}

    def offer(self, proposal: Proposal) -> None:
        """Add a proposal for review. Even a synonym is an entity here, so that it can be marked."""
        entity = self._entity(proposal)
        self._add(self._declaration(proposal))
        notes = {
            OC.review: Literal(PENDING),
            OC.proposalScore: Literal(f"{proposal.score:.3f}", datatype=XSD.decimal),
            RDFS.comment: Literal(f"{proposal.evidence}. Example: {proposal.example}"),
        }
        self._add((entity, predicate, value) for predicate, value in notes.items())

    def marks(self) -> Iterator[tuple[Proposal, bool]]:
        """The offers that were marked, as they were left, and whether each was accepted."""
        for entity, mark in sorted(self._graph.subject_objects(OC.review)):
            term = str(self._graph.value(entity, RDFS.label) or "").strip()
            if (word := str(mark).strip().lower()) == PENDING:
                continue
            if word not in _MARKS or not term:
                raise InputError(f"{self._path}: {term or entity} needs a label, and a review of accept or reject.")
            yield self._offered(entity, term), _MARKS[word]

    def _offered(self, entity: Node, term: str) -> Proposal:
        def named(predicate: URIRef) -> str | None:
            values = self._graph.objects(entity, predicate)
            return min((str(each) for each in values if isinstance(each, URIRef) and each != OWL.Thing), default=None)

        if target := named(OC.synonymOf):
            return Proposal(term=term, kind=ProposalKind.SYNONYM, parent=target)
        if self._is_class(entity):
            return Proposal(term=term, kind=ProposalKind.CLASS, parent=named(RDFS.subClassOf))
        return Proposal(term=term, kind=ProposalKind.PROPERTY, parent=named(RDFS.domain))

    def _is_class(self, entity: Node) -> bool:
        return (entity, RDF.type, OWL.Class) in self._graph

    def _declaration(self, proposal: Proposal) -> Iterator[Triple]:
        entity, is_class = self._entity(proposal), self._names_class(proposal)
        yield entity, RDF.type, OWL.Class if is_class else OWL.DatatypeProperty
        yield entity, RDFS.label, Literal(proposal.term)
        if proposal.parent:
            tie = RDFS.subClassOf if is_class else RDFS.domain
            yield entity, OC.synonymOf if proposal.kind is ProposalKind.SYNONYM else tie, URIRef(proposal.parent)

    def _names_class(self, proposal: Proposal) -> bool:
        if proposal.kind is ProposalKind.SYNONYM and (concept := self._domain.concepts.get(proposal.parent or "")):
            return concept.kind is not Kind.PROPERTY
        return proposal.kind is ProposalKind.CLASS

    def _entity(self, proposal: Proposal) -> URIRef:
        name = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", proposal.term))
        return self._names[name if self._names_class(proposal) else name[:1].lower() + name[1:]]

    def _add(self, triples: Iterable[Triple]) -> None:
        for triple in triples:
            self._graph.add(triple)
            if triple[1] in OC:
                self._graph.add((triple[1], RDF.type, OWL.AnnotationProperty))

    def save(self) -> None:
        for prefix, namespace in {**self._domain.prefixes, "learned": self._names}.items():
            self._graph.bind(prefix, namespace)
        self._path.parent.mkdir(exist_ok=True)
        _write_catalog(self._path.parent, self._domain)
        with replacing(self._path) as out:
            self._graph.serialize(out, format="turtle")


def _iri_of(domain: Domain, path: Path) -> str:
    return f"{domain.iri.rstrip('#/')}/{path.stem}"


def _write_catalog(folder: Path, domain: Domain) -> None:
    """Tells Protégé, and ontocrawl, where the imported ontologies are."""
    files = {BUNDLED_BASE + name: ONTOLOGIES / f"{name}.ttl" for name in bundled_names()}
    files[VOCABULARY_IRI] = ONTOLOGIES / f"{VOCABULARY}.ttl"
    if domain.source not in bundled_names():
        files |= catalog(Path(domain.source).parent) | {domain.iri: Path(domain.source)}
    learned = LearningFiles(folder.resolve()).learned
    files[_iri_of(domain, learned)] = learned
    root = ElementTree.Element("catalog", prefer="public", xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog")
    for iri, path in files.items():
        ElementTree.SubElement(root, "uri", name=iri, uri=path.as_uri())
    ElementTree.indent(root)
    with replacing(folder / CATALOG) as out:
        ElementTree.ElementTree(root).write(out, "utf-8", xml_declaration=True)
