"""The store's WARC archive, and the files of other programs that can be ingested into it."""
