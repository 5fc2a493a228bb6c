"""An ontology-driven crawler that keeps what it finds as RDF."""
