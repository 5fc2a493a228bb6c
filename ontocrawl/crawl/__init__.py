"""The frontier, the crawl loop, and the pipeline that carries responses into the graph."""
