"""Users' SPARQL queries, and their results in each format."""
