"""What the ontology sees in a page, and why. The wording and the evidence come from `queries/explain/`."""
