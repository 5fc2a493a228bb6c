"""HTTP, politeness, the address guard and the archive."""
