"""Where a crawl starts: typed URLs, seed files, and the hits of a search engine."""
