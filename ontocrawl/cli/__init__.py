"""The commands: the only code that prints or picks exit codes."""
