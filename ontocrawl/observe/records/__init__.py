"""Candidate records: the places on a page that could describe a thing of the ontology, and the clues to each value."""

from ontocrawl.observe.records.observer import RecordObserver

__all__ = ["RecordObserver"]
