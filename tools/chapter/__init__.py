"""Start a new chapter."""
