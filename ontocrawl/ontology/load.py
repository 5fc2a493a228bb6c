"""From the name or file of an ontology to a Domain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, serialize

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.concepts import compile_concepts
from ontocrawl.ontology.domain import Concept, Domain, Imports
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.io.document import Document
from ontocrawl.ontology.io.imports import VOCABULARY_IRI, with_imports
from ontocrawl.ontology.io.reading import read_document
from ontocrawl.ontology.labels import plain_labels
from ontocrawl.ontology.names import namespace
from ontocrawl.ontology.project import ONTOLOGY_FILE, Project, bundled_file, bundled_names, vocabulary_files
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.paths import BUNDLED, ONTOLOGIES, user_path
from ontocrawl.rdf import OC, RDF, RDFS, XSD, node

_SETTINGS = {node(XSD[name]) for name in ("integer", "decimal", "double", "float", "boolean")}


def load_domain(
    name_or_file: str | Path,
    *,
    imports: Imports = Imports.LOCAL,
    focus: Sequence[str] = (),
    extra: Sequence[str | Path] = (),
) -> Domain:
    """Read an ontology with its imports and compile it. `extra` files are merged in as if it imported them."""
    source, file = _locate(name_or_file)
    project = Project.of(source)
    extra_files = [Path(path).resolve() for path in extra]
    documents, skipped = with_imports([read_document(path) for path in (file, *extra_files)], imports)
    weights = _merged_weights([_with_new_settings(read_document(path)) for path in project.weights()], documents)
    vocabulary = [read_document(path) for path in chain.from_iterable(vocabulary_files().values())]
    prefixes = _prefixes(documents)
    stated = list(_quads(documents))
    stated += plain_labels(TripleIndex.of_quads(stated))
    concepts = compile_concepts(
        TripleIndex.of_quads(stated),
        TripleIndex.of_quads(weights),
        homes=[document.iri for document in documents if document.iri],
        focus=focus,
        prefixes=prefixes,
    )
    if not concepts:
        raise OntologyError(f"{source} has no classes, properties or SKOS concepts to steer a crawl by. Add some.")
    domain = Domain(
        iri=documents[0].iri or file.as_uri(),
        source=source,
        imports=imports,
        focus=tuple(focus),
        extra=tuple(map(str, extra_files)),
        skipped=tuple(skipped),
        prefixes=prefixes | _default_prefix(documents[0], concepts),
        concepts=concepts,
        axioms=_n_triples(chain(stated, _quads(vocabulary), _core_marks(vocabulary[0])), "axiom"),
        weights=_n_triples(chain(weights, map(_weight_fact, concepts.values())), "weight"),
        queries=project.queries(),
        shapes=project.shapes(),
    )
    compile_shapes(domain)  # So that a bad value type or cardinality is refused here, before any store is touched.
    return domain


def _core_marks(core: Document) -> list[Quad]:
    """An rdfs:isDefinedBy for each core term of the vocabulary, by which a query can list those first."""
    terms = sorted(iri for iri in TripleIndex.of_quads(core.quads).subjects(RDF.type) if iri in OC)
    return [Quad(NamedNode(iri), node(RDFS.isDefinedBy), NamedNode(VOCABULARY_IRI)) for iri in terms]


def _locate(name_or_file: str | Path) -> tuple[str, Path]:
    if (name := str(name_or_file)) in bundled_names():
        return name, bundled_file(name)
    path = user_path(name).resolve()
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        example = f" such as {Path(name, ONTOLOGY_FILE)}" if (path / ONTOLOGY_FILE).is_file() else ""
        raise OntologyError(
            f"The ontology {name} {problem}. Give a file{example}, or one of: {', '.join(bundled_names())}."
        )
    return str(path), path


def _prefixes(documents: Sequence[Document]) -> dict[str, str]:
    """The standard prefixes come first, because the bundled queries rely on them, and then the user's own file's."""
    ranked = [read_document(BUNDLED / "queries" / "prefixes.ttl"), *documents]
    return {prefix: iri for document in reversed(ranked) for prefix, iri in document.prefixes.items()}


def _default_prefix(document: Document, concepts: Iterable[str]) -> dict[str, str]:
    """The empty prefix, if the file has none. Some syntaxes keep no prefixes, and a query may still say :Name."""
    own = Counter(namespace(iri) for iri in concepts if iri.startswith(document.iri or ""))
    return {"": own.most_common(1)[0][0]} if own and "" not in document.prefixes else {}


def _with_new_settings(weights: Document) -> Document:
    """A project's copy of a weights file gains the kinds of setting that a later release added to the bundled one."""
    bundled = ONTOLOGIES / "weights" / weights.path.name
    if weights.path == bundled or not bundled.is_file():
        return weights
    known = {quad.predicate for quad in weights.quads}
    added = [quad for quad in read_document(bundled).quads if quad.predicate not in known and _is_setting(quad)]
    return replace(weights, quads=[*added, *weights.quads])


def _is_setting(quad: Quad) -> bool:
    return isinstance(quad.object, Literal) and quad.object.datatype in _SETTINGS


def _merged_weights(weights: Sequence[Document], ontology: Sequence[Document]) -> list[Quad]:
    """The weights files as one. A number or a switch in a later file, or in the ontology, overrides an earlier one."""

    def settings(quads: Iterable[Quad]) -> dict[Quad, object]:
        return {quad: (quad.subject, quad.predicate) for quad in quads if _is_setting(quad)}

    stated = set(settings(_quads(ontology)).values())
    merged: list[Quad] = []
    for document in reversed(weights):
        own = settings(document.quads)
        merged[:0] = [quad for quad in document.quads if own.get(quad) not in stated]
        stated.update(own.values())
    return merged


def _quads(documents: Iterable[Document]) -> Iterable[Quad]:
    return chain.from_iterable(document.quads for document in documents)


def _weight_fact(concept: Concept) -> Quad:
    weight = Literal(f"{concept.weight:f}", datatype=node(XSD.decimal))
    return Quad(NamedNode(concept.iri), node(OC.conceptWeight), weight)


def _n_triples(quads: Iterable[Quad], label: str) -> bytes:
    """Blank nodes are numbered as they appear, so that two loads of the same files give equal graphs."""
    numbers: dict[BlankNode, BlankNode] = {}

    def numbered(blank: BlankNode) -> BlankNode:
        return numbers.setdefault(blank, BlankNode(f"{label}{len(numbers)}"))

    def relabelled(quad: Quad) -> Quad:
        subject, value = quad.subject, quad.object
        if not isinstance(subject, BlankNode) and not isinstance(value, BlankNode):
            return quad
        return Quad(
            numbered(subject) if isinstance(subject, BlankNode) else subject,
            quad.predicate,
            numbered(value) if isinstance(value, BlankNode) else value,
        )

    return serialize(dict.fromkeys(map(relabelled, quads)), format=RdfFormat.N_TRIPLES) or b""
