"""Record shapes written out for other tools: as SHACL, as a DTD and as JSON Schema."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from ontocrawl.ontology.shape import Field, RecordShape, ValueType

_PATTERNS = {
    ValueType.ISBN: "^97[89][0-9]{10}$",
    ValueType.DATE: "^[0-9]{4}(-[0-9]{2}(-[0-9]{2})?)?$",
    ValueType.CURRENCY: "^[A-Z]{3}$",
    ValueType.LANGUAGE: "^[a-z]{2,3}$",
}
_XSD_TYPES = {ValueType.INTEGER: "integer", ValueType.NUMBER: "decimal", ValueType.MONEY: "decimal"}
_JSON_TYPES = {ValueType.INTEGER: "integer", ValueType.NUMBER: "number", ValueType.MONEY: "number"}
_SHACL_PREFIXES = """\
@prefix oc:  <https://w3id.org/ontocrawl/ns#> .
@prefix sh:  <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


class Notation(StrEnum):
    SHACL = "shacl"
    DTD = "dtd"
    JSON_SCHEMA = "json-schema"


def render_schema(shapes: Sequence[RecordShape], notation: Notation) -> str:
    if notation is Notation.SHACL:
        return "\n".join([_SHACL_PREFIXES, *map(_node_shape, shapes)])
    if notation is Notation.DTD:
        return "".join(f"{line}\n" for line in dict.fromkeys(_declarations(shapes)))
    rows = [_row_schema(shape) for shape in shapes]
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | (
        rows[0] if len(rows) == 1 else {"oneOf": rows}
    )
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _node_shape(shape: RecordShape) -> str:
    """A record may lack a necessary item only if it says that it is incomplete."""
    parts = ["a sh:NodeShape", f"sh:targetClass <{shape.iri}>"]
    parts += [f"sh:property [ {' ; '.join(_constraints(field, field is shape.name_field))} ]" for field in shape.fields]
    necessary = [f"[ sh:path <{field.iri}> ; sh:minCount 1 ]" for field in shape.fields[1:] if field.necessary]
    if necessary:
        items = " ,\n            ".join(necessary)
        excuse = "[ sh:path oc:incomplete ; sh:hasValue true ]"
        parts.append(f"sh:or (\n        [ sh:property {items} ]\n        {excuse}\n    )")
    return f"<{shape.iri}Shape> " + " ;\n    ".join(parts) + " .\n"


def _constraints(field: Field, is_name: bool) -> Iterator[str]:
    yield f"sh:path <{field.iri}>"
    yield f"sh:datatype xsd:{_XSD_TYPES.get(field.value_type, 'string')}"
    if is_name:
        yield "sh:minCount 1"
    if field.most:
        yield f"sh:maxCount {field.most}"
    if field.value_type in _PATTERNS:
        yield f'sh:pattern "{_PATTERNS[field.value_type]}"'


def _declarations(shapes: Sequence[RecordShape]) -> Iterator[str]:
    """Each field is a leaf, and its cardinality is the mark after its name."""
    yield f"<!ELEMENT records ({' | '.join(_xml_name(shape.key) for shape in shapes)})*>"
    for shape in shapes:
        children = ", ".join(_xml_name(field.key) + _occurrence(field, shape) for field in shape.fields)
        yield f"<!ELEMENT {_xml_name(shape.key)} ({children})>"
        yield from (f"<!ELEMENT {_xml_name(field.key)} (#PCDATA)>" for field in shape.fields)


def _occurrence(field: Field, shape: RecordShape) -> str:
    if field.necessary or field is shape.name_field:
        return "+" if field.is_list else ""
    return "*" if field.is_list else "?"


def _xml_name(name: str) -> str:
    return re.sub(r"^(?=[\d.-])|[^\w.-]", "_", name)


def _row_schema(shape: RecordShape) -> dict[str, object]:
    """One line of `export records`."""
    properties = {
        "page": {"type": "string"},
        "main": {"type": "boolean"},
        **{field.key: _value_schema(field, field is shape.name_field) for field in shape.fields},
        "type": {"const": shape.name},
        "incomplete": {"type": "boolean"},
        "detailPage": {"type": ["string", "null"]},
        "record": {"type": "string"},
    }
    filled = {
        field.key: {"minItems": 1} if field.is_list else {"not": {"type": "null"}}
        for field in shape.fields[1:]
        if field.necessary
    }
    complete = {"if": {"properties": {"incomplete": {"const": False}}}, "then": {"properties": filled}}
    schema = {"title": shape.name, "type": "object", "properties": properties, "required": list(properties)}
    return {**schema, **(complete if filled else {})}


def _value_schema(field: Field, is_name: bool) -> dict[str, object]:
    kind = _JSON_TYPES.get(field.value_type, "string")
    pattern = {"pattern": _PATTERNS[field.value_type]} if field.value_type in _PATTERNS else {}
    if field.is_list:
        return {"type": "array", "items": {"type": kind, **pattern}, **({"maxItems": field.most} if field.most else {})}
    return {"type": kind if is_name else [kind, "null"], **pattern}
