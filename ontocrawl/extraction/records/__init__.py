"""Extract records from a page, knowing only the ontology. `reader.py` runs the stages in this order:

prefilter.py    Is the page worth reading at all?
visible.py      Lay out its text, less menus and comments, unless its markup says all.
recognisers/    Propose candidates for each field's value.
segment.py      Part the page into its own record and the items of its listings.
listings.py     Read those items.
features/       Describe each candidate and region.
scorer.py       Weigh the features, and choose. `choice.py` runs these two for a region's values.
facts.py        Write the result as RDF.

`scan.py` is the page as all stages see it, `terms.py` what its words mean, and `model.py` the data between the stages.
"""

from ontocrawl.extraction.records.facts import RecordExtractor

__all__ = ["RecordExtractor"]
