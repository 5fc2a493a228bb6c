"""Values that a page states in its markup, as candidates beside the visible ones.

Markup is exact but not always right: it may give a list price, a site's name as the author, or another edition. So
the scorer weighs it too, mostly by whether the visible page agrees.
"""

from collections.abc import Container, Iterator

from ontocrawl.extraction.markup import MarkupRecord
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scorer import is_text_class
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.text.tokens import Words, words

_ALWAYS_SOUGHT = (
    ValueType.NAME, ValueType.PERSON, ValueType.MONEY, ValueType.DATE, ValueType.ISBN, ValueType.IDENTIFIER,
    ValueType.ENUMERATION,
)  # fmt: skip


def settled(records: list[MarkupRecord], shape: RecordShape) -> set[Field]:
    """The fields that the page's own markup gives so reliably that the visible page need not be searched for them."""
    own = [each for each in records if each.main and each.typed and each.syntax != "meta"]
    if not own or is_text_class(shape):
        return set()
    return {field for field in own[0].values if field.value_type not in _ALWAYS_SOUGHT}


def stated(record: MarkupRecord, others: Container[str] = ()) -> Iterator[Candidate]:
    """`others` are people to whom the visible page gives another role: markup often calls translators authors."""
    for field, found in record.values.items():
        syntax = record.syntaxes.get(field, record.syntax)
        features = {"by:markup", f"markup:{syntax}", "markup:typed" if record.typed else "markup:untyped"}
        if record.typed:
            features.add(f"markup:{syntax}:typed")
        values = tuple(each for each in found.values if each not in others) or found.values
        if values:
            yield Candidate(
                field, values, "\n".join(map(str, values)), "markup", currency=found.currency, features=features
            )


def part_records(
    records: list[MarkupRecord], shape: RecordShape, visible: list[Candidate]
) -> tuple[list[MarkupRecord], list[MarkupRecord]]:
    """The records about the page's own subject, and those about other things.

    Of a subject's editions or variants, only the one that the visible page shows most of is kept.
    """
    own = [each for each in records if each.main]
    shown = {(each.field, each.key) for each in visible}

    def agreement(record: MarkupRecord) -> float:
        seen = (each for each in stated(record) if (each.field, each.key) in shown)
        return sum(3 if each.field.value_type in (ValueType.ISBN, ValueType.IDENTIFIER) else 1 for each in seen)

    variants: dict[object, list[MarkupRecord]] = {}
    for record in own:
        variants.setdefault((record.syntax, record.typed), []).append(record)
    kept = [max(each, key=agreement) if len(each) > 1 else each[0] for each in variants.values()]
    names = {name_of(each, shape) for each in own}
    return kept, [each for each in records if name_of(each, shape) not in names and name_of(each, shape)]


def name_of(record: MarkupRecord, shape: RecordShape) -> Words:
    found = record.values.get(shape.name_field)
    return words(str(found.values[0])) if found and found.values else ()
