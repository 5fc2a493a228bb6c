"""Ways to divide a query into smaller ones that do not overlap: by the options of a menu, or by slices of a range."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ontocrawl.deepweb.forms.filling import box_settings
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.question import NUMERIC, values_of
from ontocrawl.deepweb.surfacing.probes import Probe
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.store.graph import Row

_SLICES = 4
_ALL_NUMBERS = ("0", "9999999")
_ALL_YEARS = ("1000", "2999")


def narrowings(probe: Probe, form: LiveForm, fields: Sequence[Field], known: Sequence[Row]) -> Iterator[list[Probe]]:
    """Each way, the finest first."""
    given, parameters = dict(probe.values), form.entry.parameters
    for field in fields:
        boxes = (each for each in parameters if each.type in ("text", "number", "search") and not each.part)
        ends = {each.bound: each.name for each in boxes if each.concept == field.iri}
        if ends.keys() >= {"Lower", "Upper"} and field.value_type in NUMERIC | {ValueType.DATE}:
            names = ends["Lower"], ends["Upper"]
            if slices := _slices(field, given.get(names[0]), given.get(names[1]), known):
                yield [probe.adding(dict(zip(names, each, strict=True))) for each in slices]
    menus = {each.name: form.options.get(each.name, []) for each in parameters if each.is_choice and not each.bound}
    operators = {name for each in parameters for name in box_settings(each, form)}
    for name, options in sorted(menus.items(), key=lambda menu: -len(menu[1])):
        if name not in given and name not in operators and len(options) > 1:
            yield [probe.adding({name: option.value}) for option in options if option.value]


def _slices(field: Field, low: str | None, high: str | None, known: Sequence[Row]) -> list[tuple[str, str]]:
    """Cut where the known values lie, so that the slices hold about as many records each."""
    is_date = field.value_type is ValueType.DATE
    if low is None or high is None:
        return [_ALL_YEARS if is_date else _ALL_NUMBERS]
    values = (Decimal(each[:4] if is_date else each) for record in known for each in values_of(record, field.key))
    start, end = Decimal(low), Decimal(high)
    inside = sorted(value for value in values if start <= value < end)
    cuts = sorted({inside[len(inside) * step // _SLICES] for step in range(1, _SLICES)}) if inside else []
    step = Decimal(1 if is_date or field.value_type is ValueType.INTEGER else "0.01")
    starts, ends = [low, *(f"{cut + step:f}" for cut in cuts)], [*(f"{cut:f}" for cut in cuts), high]
    return list(zip(starts, ends, strict=True)) if cuts else []
