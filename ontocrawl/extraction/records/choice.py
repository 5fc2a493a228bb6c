"""Choose the values of a region whose name is chosen: the same steps for a page's own record and for an item."""

from collections import defaultdict
from collections.abc import Container

from ontocrawl.extraction.records.features.values import describe_values
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.recognisers import merged, nearby
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.scorer import Scorer
from ontocrawl.ontology.shape import Field

_TOP = {"in-h1", "in-title:50up"}
_LOGO = {"in-h1", "links-home"}
_NAMED_ONLY = {"by:class"}
_MOST_RIVALS = 10
"""Of a field's visible candidates, so many that follow some label are described, and as many that do not."""


def choose_values(scan: Scan, region: Region, scorer: Scorer, taken: Container[int] = ()) -> None:
    """`taken` are the text nodes of other records within the region."""
    name = _shown_name(region, region.chosen.get(scan.shape.name_field))
    by_field: dict[Field, list[Candidate]] = defaultdict(list)
    logos = {each.start for each in region.candidates if each.features >= _LOGO}
    beside = filter(None, nearby.beside_name(scan, region, name) if name else ())
    added = [each for each in beside if each.method != "place" or each.start not in logos]
    added += nearby.implied(scan, region)
    for each in (*region.candidates, *added):
        if not each.box or each.start not in taken or is_passage(each.field):
            by_field[each.field].append(each)
    names = by_field.pop(scan.shape.name_field, [])
    labelled = {each.start for each in region.candidates if "by:label" in each.features}
    for field, rivals in by_field.items():
        if len(rivals) > 1 and not is_passage(field):
            by_field[field] = _nearest(merged(rivals), name.start if name else region.start, labelled)
    region.candidates = names + [each for rivals in by_field.values() for each in rivals]
    describe_values(scan, by_field, name)
    scorer.choose(region, scan.shape, by_field)


def _shown_name(region: Region, name: Candidate | None) -> Candidate | None:
    """The place of the name on the visible page, also where its value came from markup or from the title."""
    if not name:
        return None
    shown = [each for each in region.of(name.field) if each.box]
    tops = [each for each in shown if each.features >= _TOP and not each.features >= _LOGO]
    return max(shown, key=lambda each: each.score + 3 * (each.key == name.key) + 5 * (each in tops), default=name)


def _nearest(rivals: list[Candidate], anchor: int, labelled: set[int]) -> list[Candidate]:
    """Those nearest to the name, which most values follow, and no piece of a value, such as an amount's cents."""
    pieces = {at for each in rivals if "by:form" in each.features for at in range(each.start, each.end)}
    rivals = [each for each in rivals if each.features != _NAMED_ONLY or each.start not in pieces]
    if len(rivals) <= _MOST_RIVALS:
        return rivals
    ranked = sorted(rivals, key=lambda each: max(each.start - anchor, 2 * (anchor - each.start)) if each.box else -1)
    kept = {
        *[each for each in ranked if each.start in labelled][:_MOST_RIVALS],
        *[each for each in ranked if each.start not in labelled][:_MOST_RIVALS],
    }
    return [each for each in rivals if each in kept or not each.box or each.field.known_values]
