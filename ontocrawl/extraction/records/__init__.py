"""Candidate records: the places on a page that could describe a thing of the ontology, and the clues to each value."""

from ontocrawl.extraction.records.extractor import RecordExtractor

__all__ = ["RecordExtractor"]
