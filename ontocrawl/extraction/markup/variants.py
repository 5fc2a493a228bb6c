"""Editions and variants. Each keeps its own identifier and offer, so that one's ISBN never gets another's price."""

from collections.abc import Sequence

from ontocrawl.extraction.markup.fields import FieldMapper, Values
from ontocrawl.extraction.values import PageLocale, Readers
from ontocrawl.extraction.values.node import Node
from ontocrawl.ontology.shape import ValueType

IDENTIFYING = (ValueType.ISBN, ValueType.IDENTIFIER)
_OF_ONE_VARIANT = (*IDENTIFYING, ValueType.MONEY, ValueType.CURRENCY, ValueType.ENUMERATION, ValueType.RECORD)


class VariantReader:
    """Parts a node into the thing itself and its variants: those that it lists, and offers with their own codes."""

    def __init__(self, fields: FieldMapper, readers: Readers) -> None:
        self._fields = fields
        self._variant_keys, self._group_keys, self._code_keys = (
            readers.words("markup", kind) for kind in ("variantKey", "groupKey", "codeKey")
        )

    def read(self, nodes: Sequence[Node], locale: PageLocale) -> list[tuple[Node, Values]]:
        """The values of the first node and of each variant. Further `nodes` are offers that point to it."""
        node = nodes[0]
        groups = [self._fields.values([each], locale) for name in self._group_keys for each in node.nodes(name)[:1]]
        variants = self._variants(node)
        own = _inherit(groups[0] if groups else {}, self._fields.values(nodes, locale, skipped=variants))
        each = [(variant, self._of_variant(variant, locale)) for variant in variants]
        each = [(variant, values) for variant, values in each if values]
        if not each:
            return [(node, own)]
        codes = _codes(own)
        same = next((values for _, values in each if codes & _codes(values)), None)
        others = [(variant, _inherit(own, values)) for variant, values in each if values is not same]
        if same:
            return [(node, same | own | _of_one_variant(same)), *others]
        if not codes and not any(field.value_type is ValueType.MONEY for field in own):
            return others
        # A product has the price on which all its sizes agree, but a book never has that of another ISBN.
        sizes = [values for _, values in each if not any(field.value_type is ValueType.ISBN for field in values)]
        agreed = {
            field: found
            for one in sizes[:1]
            for field, found in one.items()
            if all(v.get(field) == found for v in sizes)
        }
        return [(node, agreed | own), *others]

    def described_by(self, node: Node) -> list[Node]:
        """The nodes that were read with this one, and are no things of their own."""
        linked = [each for name in (*self._variant_keys, *self._group_keys) for each in node.nodes(name)]
        offers = [offer for each in (node, *linked) for offer in _offers(each)]
        return [*linked, *offers, *(item for offer in offers for item in offer.nodes("itemOffered"))]

    def _variants(self, node: Node) -> list[Node]:
        listed = [each for name in self._variant_keys for each in node.nodes(name) if each.properties.keys() - {"url"}]
        coded = {offer: code for offer in _offers(node) if (code := self._code(offer))}
        return [*listed, *(coded if len({*coded.values(), self._code(node)} - {""}) > 1 else ())]

    def _code(self, offer: Node) -> str:
        return next(filter(None, (each.text(*self._code_keys) for each in (offer, *offer.nodes("itemOffered")))), "")

    def _of_variant(self, variant: Node, locale: PageLocale) -> Values:
        """An offer's name is often only a size or a format, so it does not replace that of the thing."""
        values = self._fields.values([variant, *variant.nodes("itemOffered")], locale)
        is_offer = "price" in variant.properties or "pricespecification" in variant.properties
        return {
            field: found for field, found in values.items() if not (is_offer and field.value_type is ValueType.NAME)
        }


def _offers(node: Node) -> list[Node]:
    """With those inside an AggregateOffer."""
    return [each for offer in node.nodes("offers") for each in (offer, *offer.nodes("offers"))]


def _codes(values: Values) -> set[object]:
    return {found.values for field, found in values.items() if field.value_type in IDENTIFYING}


def _of_one_variant(values: Values) -> Values:
    return {field: found for field, found in values.items() if field.value_type in _OF_ONE_VARIANT}


def _inherit(general: Values, own: Values) -> Values:
    return {field: found for field, found in general.items() if field.value_type not in _OF_ONE_VARIANT} | own
