"""What one caller did and saw, and the model that it must agree with.

Only that caller writes its ids, one request at a time, and each write has a version of its own. So
every id is a register, and the model is the set of versions that it may hold.
"""

from collections import defaultdict
from typing import NamedTuple

ABSENT = None


class Write(NamedTuple):
    versions: dict
    """Each id's new version, or `ABSENT` for a removal."""
    acknowledged: bool


class Listing(NamedTuple):
    versions: dict
    """Of all the caller's ids that were there."""


class Search(NamedTuple):
    """From the start to the end, for a word that every document has."""

    own: frozenset
    lacking: frozenset = frozenset()
    """Anyone's ids that are replaced but never removed, and were not found."""


class Follow(NamedTuple):
    """One reply to a search that went on from the cursor of the one before."""

    own: frozenset
    more: bool


class Model:
    def __init__(self):
        self._possible = defaultdict(lambda: {ABSENT})
        # Failed writes that may still land.
        self._pending = defaultdict(set)
        self._written = defaultdict(lambda: {ABSENT})
        self._unseen = set()

    def step(self, event):
        """Yields what is wrong with the event."""
        match event:
            case Write(versions, acknowledged):
                self._write(versions, acknowledged)
            case Listing(versions):
                for id in self._possible.keys() | versions.keys():
                    yield from self._observe(id, {versions.get(id, ABSENT)})
            case Search(own, lacking):
                yield from (f"missed: {id}, which is never removed" for id in lacking)
                for id in self._possible.keys() | own:
                    yield from self._observe(id, self._present(id) if id in own else {ABSENT})
            case Follow(own, more):
                yield from (f"undone: {id} is back" for id in own if self._possible[id] == {ABSENT})
                self._unseen -= own
                if not more:
                    yield from (f"missed: {id}, by a cursor" for id in self._unseen)
                    self._unseen.clear()

    def _write(self, versions, acknowledged):
        if acknowledged:
            self._pending.clear()
        for id, version in versions.items():
            if version is ABSENT:
                self._unseen.discard(id)
            elif acknowledged and version not in self._written[id]:
                self._unseen.add(id)
            self._written[id].add(version)
            if acknowledged:
                self._possible[id] = {version}
            else:
                self._possible[id].add(version)
                self._pending[id].add(version)

    def _present(self, id):
        return self._possible[id] - {ABSENT} or {"present"}

    def _observe(self, id, seen):
        possible = self._possible[id]
        if not seen & possible:
            kind = "lost" if seen == {ABSENT} else "undone"
            yield f"{kind}: {id} is {seen}, and should be one of {possible}"
        self._possible[id] = seen | self._pending[id]


def violations(history):
    model = Model()
    return [f"event {n}, {each}" for n, event in enumerate(history) for each in model.step(event)]
