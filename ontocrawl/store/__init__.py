"""The store, and the decisions and reasoning that run on it."""
