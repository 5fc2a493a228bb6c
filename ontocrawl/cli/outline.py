"""A compiled domain as text: its concept tree with weights, and its record shapes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ontocrawl.ontology.domain import Concept, Domain, Kind, Phrase
from ontocrawl.ontology.shape import Field, RecordShape, compile_shapes
from ontocrawl.rdf import printable
from ontocrawl.wording import counted

_LONG = 250
"""A tree with more concepts than this is cut at the deepest level that fits."""
_TERMS = 3
_PLURALS = {Kind.CLASS: "classes", Kind.PROPERTY: "properties", Kind.INDIVIDUAL: "individuals"}


def outline(domain: Domain, *, everything: bool) -> list[str]:
    kinds = Counter(concept.kind for concept in domain.concepts.values())
    lines = [f"{domain.iri}: {', '.join(counted(kinds[kind], kind, _PLURALS[kind]) for kind in Kind if kinds[kind])}"]
    for heading, is_property in (("Concepts", False), ("Properties", True)):
        concepts = [each for each in domain.concepts.values() if (each.kind is Kind.PROPERTY) == is_property]
        if concepts:
            lines += ["", *_tree(heading, concepts, everything)]
    shapes = compile_shapes(domain)
    for shape in shapes:
        lines += ["", *_record(shape)]
    if not shapes:
        lines += ["", "No class has a data property, so the crawl finds pages and forms but extracts no records."]
    return [printable(line) for line in lines]


def _tree(heading: str, concepts: Sequence[Concept], everything: bool) -> Iterator[str]:
    rows = list(_in_tree_order(concepts))
    levels = sorted(level for level, _ in rows)
    cut = len(rows) if everything or len(rows) <= _LONG else max(levels[_LONG], 1)
    shown = [(f"{'  ' * level}{concept.name}", concept) for level, concept in rows if level < cut]
    shown = shown if everything else shown[:_LONG]
    width = min(max(len(heading) - 2, *(len(name) for name, _ in shown)), 44)
    yield f"{heading:<{width + 2}}  Weight  Terms"
    for name, concept in shown:
        yield f"  {name:<{width}}  {concept.weight:>6.2f}  {_listed(concept.terms, everything)}"
    if len(shown) < len(rows):
        yield f"  and {len(rows) - len(shown):,} more (--all lists them, and --focus CLASS keeps to one branch)"


def _in_tree_order(concepts: Sequence[Concept]) -> Iterator[tuple[int, Concept]]:
    """Each concept once, under the parent that gives it its depth."""
    depths = {concept.iri: concept.depth for concept in concepts}
    children: dict[str | None, list[Concept]] = defaultdict(list)
    for concept in sorted(concepts, key=lambda concept: concept.name, reverse=True):
        children[next((iri for iri in concept.parents if depths.get(iri) == concept.depth - 1), None)].append(concept)
    stack = [(0, concept) for concept in children[None]]
    while stack:
        level, concept = stack.pop()
        yield level, concept
        stack.extend((level + 1, child) for child in children[concept.iri])


def _listed(phrases: Sequence[Phrase], everything: bool) -> str:
    ranked = sorted(phrases, key=lambda phrase: phrase.language not in ("", phrases[0].language))
    texts = list(dict.fromkeys(phrase.text for phrase in ranked))
    shown = texts if everything else texts[:_TERMS]
    return ", ".join(shown) + (f" (+{len(texts) - len(shown)})" if len(shown) < len(texts) else "")


def _record(shape: RecordShape) -> Iterator[str]:
    heading = f"Record {shape.name}"
    width = max(len(heading) - 2, *(len(field.name) for field in shape.fields))
    yield f"{heading:<{width + 2}}  {'Type':<12}  Values"
    for field in shape.fields:
        patterns = "".join(f"  /{pattern}/" for pattern in field.patterns)
        yield f"  {field.name:<{width}}  {field.value_type:<12}  {_cardinality(field)}{patterns}"


def _cardinality(field: Field) -> str:
    if field.most == 1:
        return "one" if field.necessary else "optional"
    if field.most is None:
        return "one or more" if field.necessary else "any number"
    return f"{int(field.necessary)} to {field.most}"
