"""Teaching by example, and scoring a store against the right values."""
