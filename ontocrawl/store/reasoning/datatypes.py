"""OWL data ranges as SPARQL conditions."""

from typing import cast

from pyoxigraph import Literal, NamedNode

from ontocrawl.store.reasoning.index import COMPARISONS, OntologyIndex
from ontocrawl.store.reasoning.rules import Body, Condition, OtherDatatype, OutsideRules, condition, joined
from ontocrawl.store.reasoning.terms import OWL, RDF, RDFS, XSD, Node, Slot, local_name

# Oxigraph stores all of these as xsd:integer, so only the value can tell them apart.
_INTEGERS: dict[Node, tuple[int | None, int | None]] = {
    XSD.integer: (None, None),
    XSD.nonNegativeInteger: (0, None),
    XSD.positiveInteger: (1, None),
    XSD.nonPositiveInteger: (None, 0),
    XSD.negativeInteger: (None, -1),
    XSD.long: (None, None),
    XSD.int: (-(2**31), 2**31 - 1),
    XSD.short: (-(2**15), 2**15 - 1),
    XSD.byte: (-128, 127),
    XSD.unsignedLong: (0, None),
    XSD.unsignedInt: (0, 2**32 - 1),
    XSD.unsignedShort: (0, 2**16 - 1),
    XSD.unsignedByte: (0, 255),
}
_EXACT_NUMBERS = (XSD.integer, XSD.decimal)
_STRINGS = (XSD.string, XSD.normalizedString, XSD.token, XSD.language, XSD.Name, XSD.NCName, XSD.NMTOKEN)
_STORED_AS: dict[Node, tuple[NamedNode, ...]] = {
    **dict.fromkeys((XSD.decimal, OWL.real, OWL.rational), _EXACT_NUMBERS),
    **dict.fromkeys(_STRINGS, _STRINGS),
    RDF.PlainLiteral: (*_STRINGS, RDF.langString),
    XSD.dateTimeStamp: (XSD.dateTime,),
}
_LENGTHS = {XSD.length: "=", XSD.minLength: ">=", XSD.maxLength: "<="}


def is_data_range(source: OntologyIndex, node: Node) -> bool:
    builtin = (RDFS.Literal, RDF.PlainLiteral, RDF.langString, RDF.XMLLiteral, RDF.HTML, OWL.real, OWL.rational)
    # Some files define a datatype without declaring it.
    forms = (node, source.one(node, OWL.equivalentClass) or node)
    declared = any(source.is_a(form, kind) for form in forms for kind in (RDFS.Datatype, OWL.DataRange))
    return declared or node in XSD or node in builtin


def within(source: OntologyIndex, data_range: Node, value: Slot) -> Condition:
    """Whether `value` is in the data range. Never an error, so it can be negated."""
    return condition("COALESCE(", _within(source, data_range, value), ", false)")


def outside(source: OntologyIndex, data_range: Node, value: Slot) -> Body:
    plain = isinstance(data_range, NamedNode) and data_range in XSD
    certain = _STORED_AS.get(data_range, (cast(NamedNode, data_range),)) if plain else ()
    test = condition("!", within(source, data_range, value))
    return Body(conditions=(test,), prefilters=(OtherDatatype(value, certain),))


def _within(source: OntologyIndex, node: Node, value: Slot) -> Condition:
    if isinstance(node, NamedNode):
        definition = source.one(node, OWL.equivalentClass)
        return _typed(node, value) if definition is None or node in XSD else _within(source, definition, value)
    for predicate, operator in ((OWL.intersectionOf, "&&"), (OWL.unionOf, "||")):
        if members := source.one(node, predicate):
            return joined(operator, [within(source, member, value) for member in source.items(members)])
    if members := source.one(node, OWL.oneOf):
        return joined("||", [same_value(value, member) for member in source.items(members)])
    if inner := source.one(node, OWL.datatypeComplementOf):
        return condition("isLiteral(", value, ") && !", within(source, inner, value))
    base = _within(source, source.required(node, OWL.onDatatype), value)
    return joined("&&", [base, *(_facet(name, limit, value) for name, limit in source.facets(node))])


def _typed(datatype: NamedNode, value: Slot) -> Condition:
    if datatype == RDFS.Literal:
        return condition("isLiteral(", value, ")")
    if datatype not in _INTEGERS:
        return _stored_as(value, _STORED_AS.get(datatype, (datatype,)))
    limits = zip((">=", "<="), _INTEGERS[datatype], strict=True)
    bounds = [condition(value, f" {operator} {limit}") for operator, limit in limits if limit is not None]
    return joined("&&", [_stored_as(value, _EXACT_NUMBERS), condition(value, " = FLOOR(", value, ")"), *bounds])


def _stored_as(value: Slot, datatypes: tuple[NamedNode, ...]) -> Condition:
    return condition("DATATYPE(", value, f") IN ({', '.join(map(str, datatypes))})")


def _facet(name: NamedNode, limit: Node, value: Slot) -> Condition:
    if not isinstance(limit, Literal):
        raise OutsideRules(f"the facet {local_name(name)} needs a literal")
    if name in COMPARISONS:
        return condition(value, f" {COMPARISONS[name]} ", limit)
    if name in _LENGTHS:
        return condition("STRLEN(STR(", value, f")) {_LENGTHS[name]} ", limit)
    if name == XSD.pattern:
        return condition("REGEX(STR(", value, "), ", Literal(f"^(?:{limit.value})$"), ")")
    if name == RDF.langRange:
        return condition("LANGMATCHES(LANG(", value, "), ", limit, ")")
    raise OutsideRules(f"the facet {local_name(name)} is not covered")


def same_value(one: Slot, other: Slot) -> Condition:
    """OWL's identity of values: 1 is 1.0, but no float is a decimal, and 0 is not -0."""
    numbers = joined("&&", [_stored_as(one, _EXACT_NUMBERS), _stored_as(other, _EXACT_NUMBERS)])
    return condition("(sameTerm(", one, ", ", other, ") || COALESCE(", numbers, " && ", one, " = ", other, ", false))")
