"""Checks of an ontology or a graph: SHACL, and OWL 2 DL consistency."""
