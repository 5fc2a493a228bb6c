"""Which terms of an ontology are the domain's concepts, and their tree, words and weights."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import isfinite

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Concept, Kind
from ontocrawl.ontology.entities import CLASS, DATA_PROPERTY, OBJECT_PROPERTY, domains_of, entities
from ontocrawl.ontology.index import TripleIndex
from ontocrawl.ontology.labels import NAMING, keywords_of, patterns_of, terms_of
from ontocrawl.ontology.names import local_name, namespace
from ontocrawl.rdf import MINTED, OBO, OC, OWL, RDF, RDFS, SKOS, SKOSXL, XSD, Term, iri_of
from ontocrawl.walks import distances, inverted
from ontocrawl.wording import closest, did_you_mean

_BUILT_IN = tuple(map(str, (OC, OWL, RDF, RDFS, SKOS, SKOSXL, OBO, XSD, MINTED)))
_TREE = iri_of(OC.conceptTree)

Parents = Mapping[str, Sequence[str]]


def compile_concepts(
    ontology: TripleIndex,
    weights: TripleIndex,
    *,
    homes: Collection[str],
    focus: Sequence[str],
    prefixes: Mapping[str, str],
) -> dict[str, Concept]:
    """The concepts in focus, by IRI. `homes` are the IRIs of the ontology and its imports."""
    kinds = _kinds(ontology, tuple(homes))
    parents = _parents(ontology, kinds)
    if focus:
        roots = {iri for name in focus for iri in _named(name, ontology, kinds, prefixes)}
        kept = _subtree(ontology, roots, kinds, parents)
        parents = {iri: [parent for parent in parents[iri] if parent in kept] for iri in kept}
    depths = _depths(parents)

    def setting(name: str) -> float:
        return _number(ontology, _TREE, OC[name], _number(weights, _TREE, OC[name], 1.0))

    decay, tops = setting("depthDecay"), {kind: setting(f"{kind}Weight") for kind in Kind}
    return {
        iri: Concept(
            iri=iri,
            name=local_name(iri),
            kind=kinds[iri],
            parents=tuple(parents[iri]),
            depth=depths[iri],
            terms=terms_of(ontology, iri),
            keywords=keywords_of(ontology, iri),
            patterns=patterns_of(ontology, iri),
            weight=_number(ontology, iri, OC.weight, round(tops[kinds[iri]] * decay ** depths[iri], 4)),
        )
        for iri in sorted(parents)
    }


def _kinds(ontology: TripleIndex, homes: tuple[str, ...]) -> dict[str, Kind]:
    terms = entities(ontology)
    classes = {iri for iri, kind in terms.items() if kind == CLASS}
    properties = {iri for iri, kind in terms.items() if kind in (DATA_PROPERTY, OBJECT_PROPERTY)}
    own = _own(ontology, classes | properties, homes)
    classes &= own
    individuals = _individuals(ontology, classes, (*homes, *set(map(namespace, own))))
    groups = {Kind.INDIVIDUAL: individuals, Kind.PROPERTY: properties & own, Kind.CLASS: classes}
    flagged = ontology.subjects(OWL.deprecated)
    deprecated = {iri for iri in flagged if {"true", "1"}.intersection(ontology.texts(iri, OWL.deprecated))}
    return {iri: kind for kind, iris in groups.items() for iri in iris - deprecated if not iri.startswith(_BUILT_IN)}


def _individuals(ontology: TripleIndex, classes: set[str], spaces: tuple[str, ...]) -> set[str]:
    """The individuals that are words of the domain. A page or a form that the user describes is not one."""
    named = ontology.subjects(*NAMING)
    found = {iri for iri in ontology.instances(*classes) if iri in named or iri.startswith(spaces)}
    found |= ontology.instances(OWL.NamedIndividual) & named
    found |= ontology.instances(SKOS.Concept) | ontology.subjects(SKOS.broader)
    return {iri for iri in found if not any(kind in OC for kind in ontology.iris(iri, RDF.type))}


def _own(ontology: TripleIndex, terms: set[str], homes: tuple[str, ...]) -> set[str]:
    """The ontology's own terms, without those of other vocabularies that it declares only to align with them."""
    terms = {iri for iri in terms if not iri.startswith(_BUILT_IN)}
    named = terms & ontology.subjects(*NAMING, OC.keyword, OC.pattern, OC.weight)
    # An ontology that was renamed keeps its terms in the old namespace, so a place in the tree counts as well.
    placed = terms & ontology.subjects(RDFS.subClassOf, RDFS.domain)
    spaces = {namespace(iri) for iri in terms if iri in placed or iri.startswith(homes)}
    if not spaces:
        spaces = {space for space, _ in Counter(map(namespace, sorted(named or terms))).most_common(1)}
    return named | {iri for iri in terms if namespace(iri) in spaces}


def _parents(ontology: TripleIndex, kinds: Mapping[str, Kind]) -> dict[str, list[str]]:
    above: dict[str, set[str]] = defaultdict(set)
    for iri, kind in kinds.items():
        above[iri].update(ontology.iris(iri, RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader))
        if kind is Kind.INDIVIDUAL:
            above[iri].update(ontology.iris(iri, RDF.type))
        for expression in ontology.blanks(iri, OWL.equivalentClass, RDFS.subClassOf):
            above[iri].update(ontology.members(expression, OWL.intersectionOf))
        for child in ontology.iris(iri, SKOS.narrower):
            above[child].add(iri)
    return {iri: sorted(parent for parent in above[iri] if parent in kinds and parent != iri) for iri in kinds}


def _named(name: str, ontology: TripleIndex, kinds: Mapping[str, Kind], prefixes: Mapping[str, str]) -> list[str]:
    """The concepts that --focus means by an IRI, a prefixed name, a local name or a label."""
    prefix, colon, rest = name.partition(":")
    if (iri := prefixes[prefix] + rest if colon and prefix in prefixes else name.strip("<>")) in kinds:
        return [iri]
    names = {iri: local_name(iri) for iri, kind in kinds.items() if kind is not Kind.PROPERTY}
    found = [iri for iri in names if names[iri] == name] or [
        iri
        for iri in names
        if name.casefold() in (names[iri].casefold(), *(term.text.casefold() for term in terms_of(ontology, iri)))
    ]
    if not found:
        advice = did_you_mean(closest(local_name(name), names.values()), "`ontocrawl ontology check` lists them.")
        raise OntologyError(f"--focus {name}: the ontology has no such class.{advice}")
    return found


def _subtree(ontology: TripleIndex, roots: set[str], kinds: Mapping[str, Kind], parents: Parents) -> set[str]:
    """The roots, all below them, and the properties of those classes, inherited ones included."""
    children = inverted(parents)
    below = set(distances(roots, children.__getitem__))
    owners = below | set(distances(roots, parents.__getitem__))
    properties = {iri for iri, kind in kinds.items() if kind is Kind.PROPERTY and owners & domains_of(ontology, iri)}
    restrictions = (each for iri in owners for each in ontology.blanks(iri, RDFS.subClassOf))
    properties.update(iri for each in restrictions for iri in ontology.iris(each, OWL.onProperty) if iri in kinds)
    heirs = {iri: [child for child in children[iri] if not domains_of(ontology, child)] for iri in kinds}
    return below | set(distances(properties, heirs.__getitem__))


def _depths(parents: Parents) -> dict[str, int]:
    depths = distances((iri for iri in parents if not parents[iri]), inverted(parents).__getitem__)
    # A cycle of subclasses with nothing above it has no root; its members are all at the top.
    return dict.fromkeys(parents, 0) | depths


def _number(index: TripleIndex, subject: str, predicate: Term, default: float) -> float:
    """A weight or a setting. Of several values the least counts, so that an importing file can always lower one."""
    written = [text.strip() for text, _ in index.phrases(subject, predicate)]
    for text in written:
        if not re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) or not isfinite(float(text)):
            raise OntologyError(
                f"oc:{local_name(iri_of(predicate))} of {local_name(subject)} is {text!r}. Give a number of 0 or more."
            )
    return min(map(float, written), default=default)
