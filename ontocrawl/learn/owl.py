"""Proposals as OWL files that import the user's ontology and open in Protégé."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path

import rdflib
from pyoxigraph import RdfFormat, parse

from ontocrawl.errors import InputError
from ontocrawl.learn.proposals import Proposal, ProposalKind
from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.io.imports import BUNDLED_BASE, CATALOG, VOCABULARY_IRI, catalog, catalog_text
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.project import VOCABULARY, bundled_file, bundled_names
from ontocrawl.rdf import OC, OWL, RDF, RDFS, Term, iri, iri_of, literal
from ontocrawl.store.files.learned import LearningFiles, extends
from ontocrawl.store.files.output import replacing

PENDING = "pending"
_MARKS = {"accept": True, "accepted": True, "yes": True, "reject": False, "rejected": False, "no": False}


class TermFile:
    """One of the store's files of learned terms. What the user has added to it by hand is kept."""

    def __init__(self, path: Path, domain: Domain, *, fresh: bool = False) -> None:
        self._path = path
        self._domain = domain
        learned = LearningFiles(path.parent).learned
        self._ontology = iri(_iri_of(domain, path))
        self._namespace = f"{_iri_of(domain, learned)}#"
        self._triples: set[tuple[str, str, str]] = set()
        if path.exists() and not fresh:
            self._read()
        else:
            self._add(self._ontology, {RDF.type: OWL.Ontology, OWL.imports: iri(domain.iri)})
            if path != learned and extends(learned, domain):
                self._add(self._ontology, {OWL.imports: iri(_iri_of(domain, learned))})

    def _read(self) -> None:
        if not extends(self._path, self._domain):
            raise InputError(f"{self._path} was made for another ontology. Move it away to learn for this one.")
        document = read_document(self._path)
        self._ontology = iri(document.iri) if document.iri else self._ontology
        self._triples = {(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in document.quads}

    def accept(self, proposal: Proposal) -> None:
        self._remove(OC.rejectedTerm, literal(proposal.term))
        if proposal.kind is ProposalKind.SYNONYM and proposal.parent:
            self._add(iri(proposal.parent), {OC.synonym: literal(proposal.term)})
        else:
            self._declare(proposal)

    def reject(self, term: str) -> None:
        self.discard(term)
        self._add(self._ontology, {OC.rejectedTerm: literal(term)})

    def withdraw(self, term: str) -> None:
        """Forget that it was accepted or rejected."""
        self.discard(term)
        self._remove(OC.rejectedTerm, literal(term))

    def discard(self, term: str) -> None:
        for entity in [triple[0] for triple in self._triples if triple[1:] == (RDFS.label, literal(term))]:
            self._triples = {triple for triple in self._triples if triple[0] != entity}
            self._remove(RDFS.subClassOf, entity)
        self._remove(OC.synonym, literal(term))

    @property
    def terms(self) -> set[str]:
        index, naming = self._index(), (RDFS.label, OC.synonym)
        return {term for entity in index.subjects(*naming) for term in index.texts(entity, *naming)}

    def offer(self, proposal: Proposal) -> None:
        """Add a proposal for review. Even a synonym is an entity here, so that it can be marked."""
        notes = {
            OC.review: literal(PENDING),
            OC.proposalScore: literal(Decimal(f"{proposal.score:.3f}")),
            RDFS.comment: literal(f"{proposal.evidence}. Example: {proposal.example}"),
        }
        self._add(self._declare(proposal), notes)

    def marks(self) -> Iterator[tuple[Proposal, bool]]:
        """The offers that were marked, as they were left, and whether each was accepted."""
        index = self._index()
        for entity in sorted(index.subjects(OC.review)):
            term = min(index.texts(entity, RDFS.label), default="").strip()
            for word in sorted({mark.strip().lower() for mark in index.texts(entity, OC.review)} - {PENDING}):
                if word not in _MARKS or not term:
                    raise InputError(f"{self._path}: {term or entity} needs a label, and a review of accept or reject.")
                yield _offered(index, entity, term), _MARKS[word]

    def save(self) -> None:
        """rdflib writes Turtle that people can edit: sorted, and grouped by subject."""
        graph = rdflib.Graph(bind_namespaces="core").parse(data=self._ntriples(), format="nt")
        for prefix, namespace in {**self._domain.prefixes, "learned": self._namespace}.items():
            graph.bind(prefix, namespace)
        self._path.parent.mkdir(exist_ok=True)
        _write_catalog(self._path.parent, self._domain)
        with replacing(self._path) as out:
            graph.serialize(out, format="turtle")

    def _declare(self, proposal: Proposal) -> Term:
        """Add the class or property that a proposal stands for, and return it."""
        is_synonym = proposal.kind is ProposalKind.SYNONYM
        concept = self._domain.concepts.get(proposal.parent or "") if is_synonym else None
        is_class = concept.kind is not Kind.PROPERTY if concept else proposal.kind is ProposalKind.CLASS
        name = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", proposal.term))
        entity = iri(self._namespace + (name if is_class else name[:1].lower() + name[1:]))
        kind, link = (OWL.Class, RDFS.subClassOf) if is_class else (OWL.DatatypeProperty, RDFS.domain)
        self._add(entity, {RDF.type: kind, RDFS.label: literal(proposal.term)})
        if proposal.parent:
            self._add(entity, {OC.synonymOf if is_synonym else link: iri(proposal.parent)})
        return entity

    def _add(self, subject: Term, values: Mapping[Term, Term]) -> None:
        self._triples.update((subject, predicate, value) for predicate, value in values.items())
        self._triples.update((each, RDF.type, OWL.AnnotationProperty) for each in values if iri_of(each) in OC)

    def _remove(self, predicate: Term, value: str) -> None:
        self._triples = {triple for triple in self._triples if triple[1:] != (predicate, value)}

    def _ntriples(self) -> str:
        return "".join(f"{' '.join(triple)} .\n" for triple in self._triples)

    def _index(self) -> TripleIndex:
        return TripleIndex.of_quads(parse(self._ntriples(), RdfFormat.N_TRIPLES, lenient=True))


def _offered(index: TripleIndex, entity: str, term: str) -> Proposal:
    def named(predicate: Term) -> str | None:
        return min(set(index.iris(entity, predicate)) - {iri_of(OWL.Thing)}, default=None)

    if target := named(OC.synonymOf):
        return Proposal(term=term, kind=ProposalKind.SYNONYM, parent=target)
    if index.is_a(entity, OWL.Class):
        return Proposal(term=term, kind=ProposalKind.CLASS, parent=named(RDFS.subClassOf))
    return Proposal(term=term, kind=ProposalKind.PROPERTY, parent=named(RDFS.domain))


def _iri_of(domain: Domain, path: Path) -> str:
    return f"{domain.iri.rstrip('#/')}/{path.stem}"


def _write_catalog(folder: Path, domain: Domain) -> None:
    """Tells Protégé, and ontocrawl, where the imported ontologies are."""
    files = {BUNDLED_BASE + name: bundled_file(name) for name in bundled_names()}
    files[VOCABULARY_IRI] = bundled_file(VOCABULARY)
    if domain.source not in bundled_names():
        files |= catalog(Path(domain.source).parent) | {domain.iri: Path(domain.source)}
    learned = LearningFiles(folder.resolve()).learned
    files[_iri_of(domain, learned)] = learned
    with replacing(folder / CATALOG) as out:
        out.write(catalog_text({name: path.as_uri() for name, path in files.items()}).encode())
