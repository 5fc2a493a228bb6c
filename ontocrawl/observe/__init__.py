"""Turn a response into facts. Everything here measures; nothing judges, and nothing does I/O."""
