"""The path from a response to the graph. `run`, `ingest`, `search` and `reload` all take it."""
