"""What an archive's methods return."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pairingd.errors import PairingdError


class Hit(NamedTuple):
    """A document that matches."""

    id: str
    date: str | None
    """As in `2026-03-01`."""
    note: str | None
    position: int
    """Higher for a document that was added later. Merges and rotations keep it."""


class Hits(list[Hit]):
    """The documents that match, with the last added first."""

    def __init__(
        self, hits: Iterable[Hit], rubbish: list[int], pairings: int, devices: list[str]
    ) -> None:
        super().__init__(hits)
        self.rubbish = rubbish
        """The positions of records that a sender made wrongly. A merge sets them aside."""
        self.pairings = pairings
        """How many the service computed."""
        self.devices = devices
        """The devices that computed them."""


@dataclass(frozen=True)
class Archived:
    """What came of an `add`."""

    added: int
    unchanged: int
    """Documents that were there already, exactly as given."""
    errors: list[PairingdError]
    """One for each document that was left out, with its `index` in the input."""


@dataclass(frozen=True)
class Rewritten:
    """What came of a merge or a rotation."""

    documents: int
    """How many were written again."""
    segments: int
    """How many the archive has now."""
    set_aside: int
    """Records that a sender made wrongly, which searches no longer meet."""
    lost: int
    """Documents that a repair found damaged. Add them again."""


@dataclass(frozen=True)
class ArchiveInfo:
    """An archive as the service sees it."""

    name: str
    documents: int
    segments: int
    """A search costs a pairing for each."""
    bytes: int
    set_aside: int
