"""The text of pages, and full-text search over pages and items. All of it is derived from the archive and the graph."""
