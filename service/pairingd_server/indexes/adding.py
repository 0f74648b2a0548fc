"""From the documents of an `add` to those that the store may hold."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.process.settings import Settings
from pairingd_server.store.records import MAX_ENTRY_TAGS, Document

# An item's code and message.
Refusal: TypeAlias = tuple[str, str]


class _Outline(NamedTuple):
    place: int
    id: bytes
    tag_counts: list[int]


class Drafts:
    """The documents whose shape is right, with their points and tags end to end for checking."""

    def __init__(self, given: Sequence[messages.Document], group: str, limits: Settings) -> None:
        self.errors: dict[int, Refusal] = {}
        self.points: list[bytes] = []
        self.tags: list[bytes] = []
        self._outlines: list[_Outline] = []
        self._group, self._other = group, "g2" if group == "g1" else "g1"
        self._limits = limits
        for place, document in enumerate(given):
            if refusal := self._take(place, document):
                self.errors[place] = refusal

    def _take(self, place: int, document: messages.Document) -> Refusal | None:
        id, entries, limits = document.id.encode(), document.entries, self._limits
        if len(id) > limits.max_id_bytes:
            return (
                "too_large",
                f"id has {len(id)} bytes in UTF-8; the most is {limits.max_id_bytes}",
            )
        if not entries:
            return "empty", "a document needs at least one entry"
        if len(entries) > (most := limits.max_document_entries):
            return "too_large", f"it has {len(entries)} entries; the most is {most}"
        points, tags, counts = [], [], []
        for number, entry in enumerate(entries):
            if entry.HasField(self._other) or not entry.HasField(self._group):
                code = "bad_encoding" if entry.g1 and entry.g2 else "missing_point"
                return (
                    code,
                    f"entries[{number}] must have one point, in {self._group} like the index",
                )
            own = entry.tags
            if entry.HasField("tag"):
                if own:
                    return "bad_encoding", f"entries[{number}] has both tag and tags"
                tags.append(entry.tag)
            elif not own:
                return "bad_encoding", f"entries[{number}] needs a tag, or tags"
            elif len(own) > MAX_ENTRY_TAGS:
                return "too_large", f"entries[{number}] has more than {MAX_ENTRY_TAGS} tags"
            else:
                tags += own
            points.append(getattr(entry, self._group))
            counts.append(len(own) or 1)
        self.points += points
        self.tags += tags
        self._outlines.append(_Outline(place, id, counts))
        return None

    def finish(
        self, points: Sequence[bytes | Refusal], tags: Sequence[bytes | str]
    ) -> dict[int, Document]:
        """The good documents by their places, given what came of reading each point and tag."""
        documents, next_points, next_tags = {}, iter(points), iter(tags)
        for place, id, counts in self._outlines:
            own_points = list(islice(next_points, len(counts)))
            own_tags = [list(islice(next_tags, count)) for count in counts]
            try:
                documents[place] = Document.of(id, own_points, own_tags)  # type: ignore[arg-type]
            except TypeError:  # One of them is a refusal, and not bytes.
                self.errors[place] = next(self._refusals(own_points, own_tags))
        return documents

    def _refusals(
        self, points: Sequence[bytes | Refusal], tags: Sequence[Sequence[bytes | str]]
    ) -> Iterator[Refusal]:
        for number, (point, own) in enumerate(zip(points, tags, strict=True)):
            if isinstance(point, tuple):
                yield point[0], f"entries[{number}].{self._group} {point[1]}"
            for place, tag in enumerate(own):
                if isinstance(tag, str):
                    name = f"tags[{place}]" if len(own) > 1 else "tag"
                    yield "bad_encoding", f"entries[{number}].{name} {tag}"
