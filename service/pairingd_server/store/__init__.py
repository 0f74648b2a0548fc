"""The database that holds indexes. It knows nothing of curves, requests or the pool.

`records` and `location` are cheap to import. The other modules load SQLAlchemy, so the service
imports them only when it has a database to open.
"""
