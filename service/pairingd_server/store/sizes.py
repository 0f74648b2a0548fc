"""What an operator is told of the store's contents."""

from typing import NamedTuple


class Size(NamedTuple):
    """Of the whole store, over all tenants."""

    indexes: int = 0
    documents: int = 0
    entries: int = 0
    bytes: int = 0


class Holding(NamedTuple):
    """An index or an archive."""

    kind: str
    name: str
    bytes: int
