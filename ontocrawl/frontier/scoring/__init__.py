"""The priority of a link."""
