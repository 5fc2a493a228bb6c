"""Running the decision queries: on each batch of pages, then on each site."""
