from ontocrawl.cli.app import main

main()
