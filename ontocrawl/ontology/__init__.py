"""Read OWL and its imports, and compile them into a domain."""
