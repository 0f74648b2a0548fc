"""Measures the profiles, and writes the table and the plot of docs/internals/profiles.md."""
