"""A store's examples, each with how well it is doing."""

from ontocrawl.extraction.templates.template import Example
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.store.examples import examples_file, read_examples
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.store.writable import WritableStore

COLUMNS = ("page", "item", "property", "value", "label", "gives", "unfit", "example")


def example_rows(store: StoreReader | WritableStore) -> list[Row]:
    """`gives` counts the values that come from an example, and `unfit` the pages that it should fit but does not."""
    keys = {each.iri: each.key for shape in compile_shapes(store.domain) for each in shape.fields}
    uses = {row["example"]: row for row in store.graph.select("teaching/uses")}

    def row(example: Example) -> Row:
        name = keys.get(example.property) or (example.property and f"{example.property} (not in the ontology)")
        value = list(example.values) if example.values[1:] else next(iter(example.values), None)
        counts = (uses.get(example.iri, {}).get(count, 0) for count in ("gives", "unfit"))
        cells = (
            example.page,
            example.item or None,
            name or "record",
            value,
            example.label or None,
            *counts,
            example.iri,
        )
        return dict(zip(COLUMNS, cells, strict=True))

    examples = read_examples(examples_file(store.layout))
    return [row(each) for each in sorted(examples, key=lambda each: (each.page, each.item, each.property))]
