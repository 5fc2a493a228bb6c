"""A crawl: its seeds, its plan, and the loop that joins the frontier to the pipeline."""
