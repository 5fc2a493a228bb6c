"""`surface`: choosing the queries that bring out the most records."""
