"""What goes into an index, and what its methods return."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pairingd.errors import PairingdError


@dataclass(frozen=True, kw_only=True, repr=False)
class Entry:
    """A point in the index's group, with one `tag` or several `tags`."""

    g1: bytes | None = None
    g2: bytes | None = None
    tag: bytes | None = None
    tags: Sequence[bytes] = ()


@dataclass(frozen=True)
class Document:
    """What a search finds: an id, which is any text, and the entries for its keywords."""

    id: str
    entries: Sequence[Entry] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Index:
    """An index's settings, and its size when it was asked for."""

    name: str
    curve: str
    group: str
    pairing: str
    gt_format: str
    hash: str
    prefix: bytes
    tag_bytes: int
    documents: int
    entries: int
    position: int
    """That of the last document added."""


@dataclass(frozen=True, kw_only=True)
class Added:
    """What came of adding documents."""

    added: int
    """How many were stored. An id that is given twice counts twice, and the last one stays."""
    unchanged: int
    """How many were stored already, just as they were given."""
    errors: dict[int, PairingdError]
    """The documents that were refused, by their places in the call."""
    position: int
    """The index's last position."""


@dataclass(frozen=True, kw_only=True)
class Found:
    """What a search of an index found."""

    matches: dict[str, list[int]] = field(repr=False)
    """Each matching document's id, oldest first, with the places of the trapdoors it matches."""
    position: int
    """How far the search came."""
    cursor: str
    """Pass it to a later search, which then covers only what has arrived since."""
    pairings: int
    devices: list[str]

    def __bool__(self) -> bool:
        return bool(self.matches)
