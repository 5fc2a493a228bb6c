"""What the ontology sees in a page, and why. What the graph holds is worded by `queries/explain/`."""
