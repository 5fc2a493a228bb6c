"""The Python API. The package `ontocrawl` exports it, and the command line calls it."""
