"""The values that one node of markup gives the fields of a shape."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ontocrawl.extraction.values import Found, Nested, PageLocale, Readers
from ontocrawl.extraction.values.duration import total_duration
from ontocrawl.extraction.values.node import Item, Node, key
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, RecordShape, ValueType
from ontocrawl.text.phrases import PhraseIndex

Values = dict[Field, Found]

_MOST_PARTS = 200
_LONGEST_LABEL = 40
_OWN_TYPES = frozenset({ValueType.NAME, ValueType.URL, ValueType.IMAGE, ValueType.LONG_TEXT})
"""An offer or a rating has a name, a URL and a description of its own, which are not those of the thing."""


class FieldMapper:
    """Reads a node, and the parts that go on describing the same thing, such as its offer, into fields."""

    def __init__(self, shape: RecordShape, readers: Readers) -> None:
        self._shape, self._readers = shape, readers
        self.keys = _keys(shape, readers)
        """The keys of markup that may hold each field, surest first."""
        self._nested = {field: FieldMapper(field.nested, readers) for field in shape.fields if field.nested}
        self._part_keys = [key(name) for name in readers.words("markup", "part")]
        self._side_charges = {key(name) for name in readers.words("markup", "otherPrice")}
        self._open_keys = {key(name) for name in readers.words("markup", "openKey")}
        self._special_keys = {key(name) for name in readers.words("markup", "specialPrice")}
        self._special_words = PhraseIndex((text, True) for text in readers.words("money", "counterWord"))
        self._sums = {key(total): terms for total, terms in readers.table("markup", "sum").items()}
        self._amount, self._currency = shape.first(ValueType.MONEY), shape.first(ValueType.CURRENCY)

    def values(self, nodes: Sequence[Node], locale: PageLocale, skipped: Sequence[Node] = ()) -> Values:
        """The values of the first node. Further `nodes` are parts of it, and `skipped` ones are not."""
        parts = self._parts(nodes, set(skipped))
        values = {field: found for field in self._shape.fields if (found := self._value(field, parts, locale))}
        # A currency belongs to its amount, whichever other offer comes first.
        if self._currency and self._amount in values and (code := values[self._amount].currency):
            values[self._currency] = Found((code,))
        return values

    def _parts(self, nodes: Sequence[Node], skipped: set[Node]) -> list[Node]:
        """The nodes and their parts, depth first. So the first of several offers gives all that it has."""
        parts: list[Node] = []
        stack = list(reversed(nodes))
        while stack and len(parts) < _MOST_PARTS:
            if (part := stack.pop()) not in skipped:
                skipped.add(part)
                parts.append(part)
                inner = [each for name in self._part_keys if name in part.properties for each in part.nodes(name)]
                stack += sorted(filter(self._is_on_offer, inner), key=self._is_special)[::-1]
        pairs = Node(nodes[0].syntax)
        for part in parts[1:]:
            if "value" in part.properties and (name := part.text("propertyID", "name")):
                pairs.add(name, [part])
        return [*parts, pairs]

    def _is_on_offer(self, part: Node) -> bool:
        """False for a delivery charge, a former price, an instalment or a members' price."""
        kinds = [
            *part.types,
            *part.properties,
            *map(part.text, ("priceType", "priceComponentType", "businessFunction")),
        ]
        return self._side_charges.isdisjoint(map(key, kinds))

    def _is_special(self, part: Node) -> bool:
        """True for a price that gives way to a plain one: before tax, for a quantity, or named as for members."""
        is_named = bool(self._special_words.find(part.text("name")[:_LONGEST_LABEL]))
        is_net = part.text("valueAddedTaxIncluded").lower() == "false"
        return is_named or is_net or not self._special_keys.isdisjoint(part.properties)

    def _value(self, field: Field, parts: list[Node], locale: PageLocale) -> Found | None:
        found = self._candidates(field, parts[:1] if field.value_type in _OWN_TYPES else parts, locale)
        if field.value_type is ValueType.MONEY:  # Shops write 0 where they have no price.
            amounts = list(islice(found, _MOST_PARTS))
            return next((each for each in amounts if each.values[0]), amounts[0] if amounts else None)
        return next(found, None) or self._sum(field, parts[0], locale)

    def _candidates(self, field: Field, parts: list[Node], locale: PageLocale) -> Iterator[Found]:
        for name in self.keys[field]:
            for part in (each for each in parts if name in each.properties):
                items = [inner for item in part.values(name) for inner in _without_role(item, name)]
                if field.value_type is ValueType.MONEY:
                    stated = part.text(*self._readers.words("currency", "keyName"))
                    code = self._readers.currency_signs.declared(stated, locale)
                    locale = locale._replace(currency=code or locale.currency)
                if name in self._open_keys and field.value_type is not ValueType.IDENTIFIER:
                    items = [each for each in part.texts(name) if self._readers[field].is_unmistakable(each, locale)]
                if found := self._read(field, items, locale):
                    yield found

    def _read(self, field: Field, items: list[Item], locale: PageLocale) -> Found | None:
        reader = self._readers[field]
        if not field.nested:
            return reader.read(items, locale)
        found: list[Found] = []
        for item in items:
            if isinstance(item, str):
                found += reader.read_each([item], locale)
            elif values := self._nested[field].values([item], locale):
                found.append(Found((Nested(field.nested, tuple((own, each.values) for own, each in values.items())),)))
        return reader.merge(found)

    def _sum(self, field: Field, node: Node, locale: PageLocale) -> Found | None:
        """A total time that is not stated is that of its stages."""
        stages = next(filter(None, map(self._sums.get, self.keys[field])), [])
        if not stages or field.value_type is not ValueType.DURATION:
            return None
        times = [found for stage in stages if (found := self._readers[field].read(node.values(stage), locale))]
        return Found((total_duration(str(found.values[0]) for found in times),)) if len(times) == len(stages) else None


def _without_role(item: Item, name: str) -> list[Item]:
    """schema.org lets a Role stand between a thing and a value, under the same key."""
    if isinstance(item, Node) and any(kind.endswith("Role") for kind in item.types):
        return item.values(name) or [item]
    return [item]


def _keys(shape: RecordShape, readers: Readers) -> dict[Field, list[str]]:
    """Mappings come first, then local names, other names for those, and terms. A key goes to one field only."""
    aliases = {key(name): others for name, others in readers.table("markup", "alias").items()}
    keys: dict[Field, list[str]] = {field: [] for field in shape.fields}

    def claim(field: Field, names: Sequence[str]) -> None:
        taken = {name for own in keys.values() for name in own}
        keys[field] += [name for name in dict.fromkeys(map(key, names)) if name and name not in taken]

    for field in shape.fields:
        claim(field, sorted(map(local_name, field.maps_to), key=lambda name: name != "name"))
    for field in shape.fields:
        claim(field, ["name", field.name] if field is shape.name_field else [field.name])
    for field in shape.fields:
        terms = [term.text for term in field.terms if term.serves_english]
        called = [*keys[field], *([] if field.maps_to else map(key, terms))]
        claim(field, [other for name in called for other in aliases.get(name, ())])
        claim(field, [term + ending for term in terms for ending in ("", "s")])
    for field in shape.fields:
        claim(field, readers.words(field.scheme or field.value_type, "keyName"))
    # A record needs a name, even if a title that another field has taken is all there is.
    keys[shape.name_field] = list(dict.fromkeys([*keys[shape.name_field], *map(key, readers.words("name", "keyName"))]))
    return keys
