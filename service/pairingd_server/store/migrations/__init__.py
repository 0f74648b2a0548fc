"""Alembic's migrations. A revision's name is the schema's version: 1, 2 and so on.

A released file in `versions/` never changes. A new version adds one, and updates `schema.py`.
"""
