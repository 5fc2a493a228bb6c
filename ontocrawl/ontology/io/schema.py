"""Record shapes written out for other tools: as SHACL, as a DTD and as JSON Schema."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from ontocrawl.ontology.shape import Field, RecordShape, ValueType

_PATTERNS = {
    ValueType.ISBN: "^97[89][0-9]{10}$",
    ValueType.DATE: "^[0-9]{4}(-[0-9]{2}(-[0-9]{2}(T.+)?)?)?$",
    ValueType.CURRENCY: "^[A-Z]{3}$",
    ValueType.LANGUAGE: "^[a-z]{2,3}$",
}
_JSON_TYPES = {"integer": "integer", "decimal": "number"}
_SHACL_PREFIXES = """\
@prefix oc:  <https://w3id.org/ontocrawl/ns#> .
@prefix sh:  <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


class Notation(StrEnum):
    """The languages in which a record shape can be written out."""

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
    is_node = field.nested or any(option.iri for option in field.options)
    yield "sh:nodeKind sh:IRI" if is_node else f"sh:datatype xsd:{field.datatype}"
    if is_name:
        yield "sh:minCount 1"
    if field.most:
        yield f"sh:maxCount {field.most}"
    if field.value_type in _PATTERNS:
        yield f'sh:pattern "{_PATTERNS[field.value_type]}"'


def _declarations(shapes: Sequence[RecordShape]) -> Iterator[str]:
    """A field's cardinality is the mark after its name."""
    yield f"<!ELEMENT records ({' | '.join(_xml_name(shape.key) for shape in shapes)})*>"
    for shape in shapes:
        yield from _elements(shape.key, shape, is_nested=False)


def _elements(name: str, shape: RecordShape, is_nested: bool) -> Iterator[str]:
    children = ", ".join(_xml_name(field.key) + _occurrence(field, shape, is_nested) for field in shape.fields)
    yield f"<!ELEMENT {_xml_name(name)} ({children})>"
    for field in shape.fields:
        if field.nested:
            yield from _elements(field.key, field.nested, is_nested=True)
        else:
            yield f"<!ELEMENT {_xml_name(field.key)} (#PCDATA)>"


def _occurrence(field: Field, shape: RecordShape, is_nested: bool) -> str:
    if not is_nested and (field.necessary or field is shape.name_field):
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
        "item": {"type": ["string", "null"]},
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
    kind = "object" if field.nested else _JSON_TYPES.get(field.value_type.datatype, "string")
    limits: dict[str, object] = {"pattern": _PATTERNS[field.value_type]} if field.value_type in _PATTERNS else {}
    if field.nested:
        limits["properties"] = {each.key: _value_schema(each, is_name=False) for each in field.nested.fields}
    if field.options:
        limits["enum"] = [*(option.name for option in field.options), *([] if field.is_list else [None])]
    if field.is_list:
        return {"type": "array", "items": {"type": kind, **limits}, **({"maxItems": field.most} if field.most else {})}
    return {"type": kind if is_name else [kind, "null"], **limits}
