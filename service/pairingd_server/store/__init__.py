"""The database under indexes and archives. It knows nothing of curves or the pool.

`access` is the way in. It is cheap to import, as are `attempt`, `checksums`, `errors`, `location`
and `threads`. The other modules load SQLAlchemy, so they are imported only inside a step.
"""
