"""Values that a page states in its markup, as candidates beside the visible ones.

Markup is exact but not always right: it may give a list price, a site's name as the author, or another edition. So
the scorer weighs it too, mostly by whether the visible page agrees.
"""

from collections.abc import Container, Iterator

from ontocrawl.extraction.markup import Markup, MarkupRecord
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import SHORT, is_passage
from ontocrawl.extraction.records.scorer import is_body, is_text_class
from ontocrawl.extraction.records.terms import Terms
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.text.tokens import Words, words

_CHANGING = (
    ValueType.NAME, ValueType.PERSON, ValueType.MONEY, ValueType.DATE, ValueType.ISBN, ValueType.IDENTIFIER,
    ValueType.ENUMERATION,
)  # fmt: skip
"""What differs between the offers and editions of a thing for sale, so that markup may be of another than the page."""


def settled(records: list[MarkupRecord], terms: Terms, markup: Markup) -> set[Field]:
    """The fields that the page's own markup gives so reliably that the visible page need not be searched for them."""
    own, shape = next(filter(_is_declared, records), None), terms.shape
    if not own:
        return set()
    if terms.decisive or shape.first(ValueType.MONEY):
        return {field for field in own.values if field.value_type not in _CHANGING}
    if not is_text_class(shape):
        return set(own.values)
    # Markup often has only the opening of a text, and its site for its author.
    named = (field for field, found in own.values.items() if not markup.is_site_name(str(found.values[0])[:SHORT]))
    return {field for field in named if not is_body(field)}


def says_all(fields: set[Field], terms: Terms) -> bool:
    """True if what is settled lacks only a few minor fields, which markup could have stated if the site had them."""
    lacking = [field for field in terms.fields if field not in fields]
    return len(lacking) <= len(fields) and all(
        field.maps_to and field is not terms.shape.name_field and not (is_passage(field) and terms.evidence(field))
        for field in lacking
    )


def _is_declared(record: MarkupRecord) -> bool:
    return record.main and record.typed and record.syntax != "meta"


def stated(record: MarkupRecord, others: Container[str] = (), sure: Container[Field] = ()) -> Iterator[Candidate]:
    """`others` are people to whom the visible page gives another role: markup often calls translators authors."""
    for field, found in record.values.items():
        features = {"by:markup", f"markup:{record.syntaxes.get(field, record.syntax)}"}
        if record.typed:
            features.add("markup:typed")
        if field in sure and _is_declared(record):
            features.add("markup:settles")
        if values := tuple(each for each in found.values if each not in others) or found.values:
            text = "\n".join(map(str, values))
            if record.syntax == "script" and field.value_type is ValueType.MONEY and text.isdecimal() and len(text) > 2:
                features.add("may-be-cents")
            yield Candidate(field, values, text, "markup", currency=found.currency, features=features)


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
