"""Running the scripts of a page in a browser."""
