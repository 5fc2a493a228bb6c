"""Filling in a form, and submitting it as a browser would."""
