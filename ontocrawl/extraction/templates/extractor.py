"""Record extraction in the light of what is known of the page's site."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ontocrawl.extraction.page import Page
from ontocrawl.extraction.records.facts import RecordExtractor
from ontocrawl.extraction.records.model import Reading
from ontocrawl.extraction.templates.outline import Outline
from ontocrawl.extraction.templates.positions import apply_positions, summarise
from ontocrawl.extraction.templates.taught import RULED_OUT, TAUGHT, TaughtTemplate
from ontocrawl.extraction.templates.template import WITH_LISTINGS, Example, SiteTemplate, UnaidedRecord
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, Facts, iri, iri_of, literal

_NOTHING_KNOWN = SiteTemplate()


class PageRecords(NamedTuple):
    """What was read from one page with its site's template."""

    readings: list[Reading]
    summaries: list[UnaidedRecord]
    unfit: list[Example]
    """The examples that should fit the page but do not."""


class SiteRecordExtractor:
    """A page's records are a function of the page and of its site's template, and of nothing else."""

    def __init__(self, domain: Domain) -> None:
        self.templates: Mapping[str, SiteTemplate] = {}
        """By the IRI of each site that has one."""
        self.unaided = RecordExtractor(domain)
        self.reader = self.unaided.reader

    def extract(self, page: Page, facts: Facts, *, with_listings: bool = True) -> None:
        if not page.is_html:
            return
        template = self.templates.get(iri_of(page.site), _NOTHING_KNOWN)
        readings, summaries, unfit = self.read(page, template)
        for reading in readings:
            reading.regions = reading.regions[: None if with_listings else 1]
            self.unaided.describe(reading, facts)
        mark = template.mark(page.url, summaries)
        facts.add_all(page.term, OC.readWith, [literal(mark)] if mark else [], bulk=True)
        facts.add_all(page.term, OC.recordSummary, [literal(str(each)) for each in summaries], bulk=True)
        facts.add_all(page.term, OC.unfitExample, [iri(each.iri) for each in unfit], bulk=True)

    def read(self, page: Page, template: SiteTemplate) -> PageRecords:
        found = PageRecords(self.reader.read(page, every_class=bool(template.examples)), [], [])
        for reading in found.readings:
            own = [summary] if (summary := summarise(reading)) else []
            found.summaries.extend(own)
            positions = template.positions_for(page.url, own)
            if positions or template.examples:
                outline = Outline(page, reading.layout, reading.locale)
                apply_positions(reading, outline, positions, self.reader.readers)
                found.unfit.extend(TaughtTemplate(template.examples, self.reader.readers).advise(reading, outline))
                for region in reading.regions:
                    if not reading.is_likely and TAUGHT not in region.features:
                        region.features.add(RULED_OUT)
                # Items stay as they are unless an example is about them: they are not read again for other changes.
                changed = reading.regions[: None if WITH_LISTINGS in template.digest else 1]
                self.reader.rescore(replace(reading, regions=changed))
        return found
