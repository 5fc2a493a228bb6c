"""OWL reasoning: an ontology is compiled to SPARQL rules, which run on each batch of new or retracted facts."""

from ontocrawl.store.reasoning.reasoner import Reasoner

__all__ = ["Reasoner"]
