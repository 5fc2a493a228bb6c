"""Records or items as schema.org JSON-LD. A class or property without a mapping to schema.org keeps its own IRI."""

import json
from collections.abc import Iterable
from typing import IO, Any

from ontocrawl.ontology.shape import Field, RecordShape, ValueType, schema_org_name
from ontocrawl.rdf import SCHEMA
from ontocrawl.store.graph import Row

_NODE_TYPES = {ValueType.PERSON: "Person", ValueType.ORGANIZATION: "Organization"}
_PARTS = {
    **dict.fromkeys(("price", "priceCurrency", "availability", "itemCondition"), ("offers", "Offer")),
    **dict.fromkeys(("ratingValue", "reviewCount", "ratingCount"), ("aggregateRating", "AggregateRating")),
    **dict.fromkeys(("latitude", "longitude"), ("geo", "GeoCoordinates")),
    "calories": ("nutrition", "NutritionInformation"),
}
"""Properties that schema.org gives to a part of a thing, with the key and the type of that part."""


def write_json_ld(rows: Iterable[tuple[RecordShape, Row]], identifier: str, out: IO[bytes]) -> None:
    """`identifier` is the column that names a row."""
    out.write(b'{"@context": "https://schema.org", "@graph": [')
    for number, (shape, row) in enumerate(rows):
        text = json.dumps({"@id": row[identifier], **_thing(shape, row)}, ensure_ascii=False, default=str)
        # JSON-LD is made to be pasted into a script element, which a title could otherwise close.
        out.write(f"{',' if number else ''}\n{text}".replace("<", "\\u003c").encode())
    out.write(b"\n]}\n")


def _thing(shape: RecordShape, row: Row) -> dict[str, Any]:
    thing = _node(shape, row)
    parts: dict[str, dict[str, Any]] = {}
    for name in [name for name in thing if name in _PARTS and _PARTS[name][1] != thing["@type"]]:
        key, kind = _PARTS[name]
        parts.setdefault(key, {"@type": kind})[name] = thing.pop(name)
    if "offers" in parts and (page := row["page"] or row.get("seenOn")):
        parts["offers"]["url"] = page
    url = row["page"] if row["main"] else row["detailPage"]
    defaults = parts | ({"url": url} if url else {})
    return thing | {key: value for key, value in defaults.items() if key not in thing}


def _node(shape: RecordShape, row: Row) -> dict[str, Any]:
    node: dict[str, Any] = {"@type": schema_org_name(shape.own_maps_to) or shape.iri}
    for field in shape.fields:
        if (value := row.get(field.key)) not in (None, []):
            name = schema_org_name(field.maps_to) or ("name" if field is shape.name_field else field.iri)
            node[name] = [_value(field, each) for each in row[field.key]] if field.is_list else _value(field, value)
    return node


def _value(field: Field, value: Any) -> object:
    if field.nested:
        return _node(field.nested, value)
    if not schema_org_name(field.maps_to):
        return value
    if field.value_type in _NODE_TYPES:
        return {"@type": _NODE_TYPES[field.value_type], "name": value}
    is_of_schema_org = any(option.name == value and option.is_of_schema_org for option in field.options)
    return f"{SCHEMA}{value}" if is_of_schema_org else value
