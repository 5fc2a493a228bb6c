"""From a response to facts: its links, text, forms and records. Nothing here does I/O."""
