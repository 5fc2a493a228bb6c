"""Choose the values of a region whose name is chosen: the same steps for a page's own record and for an item."""

from ontocrawl.extraction.records.features.values import describe_values
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.recognisers import merged, nearby
from ontocrawl.extraction.records.scan import Scan, is_passage
from ontocrawl.extraction.records.scorer import Scorer


def choose_values(scan: Scan, region: Region, scorer: Scorer) -> None:
    name = _shown_name(region, region.chosen.get(scan.shape.name_field))
    if name:
        stated = [each for each in region.candidates if each.method == "markup" or is_passage(each.field)]
        shown = [each for each in region.candidates if each.method != "markup" and not is_passage(each.field)]
        region.candidates = merged([*shown, *nearby.beside_name(scan, region, name)]) + stated
    region.candidates += nearby.implied(scan, region) if region.is_main else ()
    describe_values(scan, region, name)
    scorer.choose(region, scan.shape, scan.shape.fields[1:])


def _shown_name(region: Region, name: Candidate | None) -> Candidate | None:
    """The place of the name on the visible page, also where its value came from markup or from the title."""
    if not name:
        return None
    shown = [each for each in region.of(name.field) if each.box]
    return max(shown, key=lambda each: each.score + 3 * (each.key == name.key), default=name)
