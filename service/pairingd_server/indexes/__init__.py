"""The index routes: from their messages to the store and the pool, for both protocols."""
