"""`python -m ontocrawl`."""

from ontocrawl.cli.app import main

main()
