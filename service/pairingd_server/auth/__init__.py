"""API keys: the file that holds them, and the check of a caller."""
