"""The URLs that wait to be fetched, and their order."""
