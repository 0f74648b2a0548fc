"""One server of a key authority, which gives those who log in its part of their keys."""
