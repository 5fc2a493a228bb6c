"""Ontology learning: Python measures candidate terms, and the queries in `queries/learn/` place and score them."""
