"""What a site's surest pages show of its template, and how that helps its weak pages."""

from collections.abc import Sequence

from ontocrawl.extraction.records.model import Reading
from ontocrawl.extraction.records.scorer import probability
from ontocrawl.extraction.templates.outline import Outline
from ontocrawl.extraction.templates.taught import candidate
from ontocrawl.extraction.templates.template import TemplatePosition, UnaidedRecord, text_hash
from ontocrawl.extraction.values import Readers

METHOD = "template"
POSITION, FURNITURE, FITS = "site:position", "site:furniture", "site:fits"
SURE = 0.7
"""The confidence from which a value, or a record, may teach other pages."""
LIKELY = 0.5
"""The confidence from which a value needs no help. Above it the site nearly always agrees, and asking is costly."""

_LEAST_HOPE = 0.05
_LEAST_FIT = 0.6
_LEAST_FOUND, _LEAST_SHARE = 3, 0.75
"""A near miss is taken for a record if it has this many of the site's values in their places, and this share."""


def apply_positions(
    reading: Reading, outline: Outline, positions: Sequence[TemplatePosition], readers: Readers
) -> None:
    """Propose what stands at each position, and mark what is the site's furniture."""
    main, fields = reading.regions[0], {field.key: field for field in reading.shape.fields}
    found = 0
    for position in positions:
        field, wrapper = fields[position.key], position.wrapper
        for each in main.of(field):
            if text_hash(each.text) in position.furniture:
                each.features.add(FURNITURE)
        reads = (locator.read(outline, readers[field]) for locator in wrapper.locators)
        if wrapper.fit(outline) >= _LEAST_FIT and (located := next(filter(None, reads), None)):
            main.candidates.append(candidate(field, located, METHOD, POSITION))
            found += 1
    if main.score < 0 and found >= max(_LEAST_FOUND, _LEAST_SHARE * len(positions)):
        main.features.add(FITS)


def summarise(reading: Reading) -> UnaidedRecord | None:
    """None if the page is nothing like a record's own."""
    main = reading.regions[0]
    chance = probability(main.score)
    if not reading.is_likely or chance < _LEAST_HOPE:
        return None
    sure = {field.key: each.method == "markup" for field, each in main.chosen.items() if each.confidence >= LIKELY}
    name = main.chosen.get(reading.shape.name_field)
    return UnaidedRecord(
        reading.shape.key,
        "sure" if chance >= SURE else "likely" if main.score >= 0 else "near",
        text_hash(name.text if name else ""),
        frozenset(key for key, is_stated in sure.items() if not is_stated),
        frozenset(key for key, is_stated in sure.items() if is_stated),
    )
