"""The store's `examples.ttl`: what the user has taught, as RDF. The graph holds a copy, without the wrappers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.template import Example
from ontocrawl.rdf import DCTERMS, OC, RDF, XSD, iri_of, node
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.files.output import replacing

_BETWEEN_MEMBERS = "\t"
"""A list of values is one literal, which keeps its order. A long text may have newlines, but has no tabs."""


def examples_file(layout: StoreFolder) -> Path:
    return layout.folder / "examples.ttl"


def read_examples(path: Path) -> list[Example]:
    """The examples in a file, oldest first. A store that was never taught has no file."""
    return parse_examples(path.read_text(encoding="utf-8-sig", errors="replace"), path) if path.exists() else []


def parse_examples(text: str, path: Path) -> list[Example]:
    about: dict[object, dict[str, str]] = defaultdict(dict)
    try:
        for quad in ox.parse(text, ox.RdfFormat.TURTLE):
            about[quad.subject][quad.predicate.value.rpartition("#")[2].rpartition("/")[2]] = quad.object.value
        examples = [_example(said) for said in about.values() if said.get("type") == iri_of(OC.Example)]
        for example in examples:
            example.wrapper  # noqa: B018  # A damaged one is refused here, and not in each worker.
    except (SyntaxError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"Cannot read the examples in {path}: {error}. Mend the file, or remove it.") from error
    except KeyError as error:
        raise InputError(f"An example in {path} has no oc:{error.args[0]}. Mend the file, or remove it.") from error
    return sorted(examples, key=lambda each: (each.taught_at, each.iri))


def _example(said: dict[str, str]) -> Example:
    return Example(
        page=said["examplePage"],
        record_class=said["exampleClass"],
        property=said.get("exampleProperty", ""),
        values=tuple(filter(None, said.get("exampleValue", "").split(_BETWEEN_MEMBERS))),
        item=said.get("exampleItem", ""),
        label=said.get("exampleLabel", ""),
        taught_at=said.get("created", ""),
        wrapper_json=said.get("wrapper", ""),
    )


def write_examples(examples: Iterable[Example], path: Path) -> None:
    with replacing(path) as out:
        out.write(to_turtle(examples))


def to_turtle(examples: Iterable[Example]) -> bytes:
    """Sorted, so that version control shows only what changed."""
    ordered = sorted(examples, key=lambda each: (each.page, each.item, each.property))
    prefixes = {"oc": str(OC), "dcterms": str(DCTERMS), "xsd": str(XSD)}
    triples = (triple for each in ordered for triple in _triples(each) if triple.subject.value == each.iri)  # type: ignore[union-attr]
    return ox.serialize(triples, format=ox.RdfFormat.TURTLE, prefixes=prefixes) or b""


def graph_triples(examples: Iterable[Example]) -> set[ox.Triple]:
    unkept = (node(OC.wrapper), node(DCTERMS.created))
    return {triple for each in examples for triple in _triples(each) if triple.predicate not in unkept}


def _triples(example: Example) -> Iterator[ox.Triple]:
    subject = ox.NamedNode(example.iri)
    yield ox.Triple(node(site_term(example.page)), node(OC.hasExample), subject)
    said = {
        RDF.type: node(OC.Example),
        OC.examplePage: ox.NamedNode(example.page),
        OC.exampleClass: ox.NamedNode(example.record_class),
        OC.exampleItem: example.item and ox.Literal(example.item),
        OC.exampleProperty: example.property and ox.NamedNode(example.property),
        OC.exampleValue: example.values and ox.Literal(_BETWEEN_MEMBERS.join(example.values)),
        OC.exampleLabel: example.label and ox.Literal(example.label),
        DCTERMS.created: example.taught_at and ox.Literal(example.taught_at, datatype=node(XSD.dateTime)),
        OC.wrapper: example.wrapper_json and ox.Literal(example.wrapper_json),
    }
    for predicate, value in said.items():
        if isinstance(value, ox.NamedNode | ox.Literal):
            yield ox.Triple(subject, node(predicate), value)
