"""From the documents of an `add` to those that the store may hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from pairingd import _native
from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.indexes.records import (
    MAX_ENTRY_TAGS,
    TAG_COUNT,
    Document,
    IndexSettings,
    Refusal,
)
from pairingd_server.process.settings import Settings

# A tag by itself takes many times its length, so only this many are held that way.
_TAGS_AT_ONCE = 4096


@dataclass(slots=True)
class _Draft:
    place: int
    id: bytes
    tag_counts: list[int] = field(default_factory=list)
    tags: list[bytes] = field(default_factory=list)
    """Each entry's, end to end."""
    bad_tag: tuple[int, Refusal] | None = None
    """The first, with its entry's number."""


class Drafts:
    """The documents whose shape is right, with their points end to end for checking."""

    def __init__(
        self,
        given: Sequence[messages.Document],
        settings: IndexSettings,
        reader: _native.IndexReader,
        limits: Settings,
    ) -> None:
        self.errors: dict[int, Refusal] = {}
        self.points: list[bytes] = []
        self._drafts: list[_Draft] = []
        self._group, self._other = settings.group, "g2" if settings.group == "g1" else "g1"
        self._reader = reader
        self._limits = limits
        self._unread_tags: list[bytes] = []
        self._unread_entries: list[_Draft] = []
        for place, document in enumerate(given):
            if refusal := self._take(place, document):
                self.errors[place] = refusal
        self._read_tags()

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
        draft, points = _Draft(place, id), []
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
                self._unread_tags.append(entry.tag)
            elif not own:
                return "bad_encoding", f"entries[{number}] needs a tag, or tags"
            elif len(own) > MAX_ENTRY_TAGS:
                return "too_large", f"entries[{number}] has more than {MAX_ENTRY_TAGS} tags"
            else:
                self._unread_tags += own
            points.append(getattr(entry, self._group))
            draft.tag_counts.append(len(own) or 1)
            self._unread_entries.append(draft)
            if len(self._unread_tags) >= _TAGS_AT_ONCE:
                self._read_tags()
        self.points += points
        self._drafts.append(draft)
        return None

    def _read_tags(self) -> None:
        outcomes = iter(self._reader.tags(self._unread_tags))
        for draft in self._unread_entries:
            number = len(draft.tags)
            own = list(islice(outcomes, draft.tag_counts[number]))
            try:
                draft.tags.append(b"".join(own))  # type: ignore[arg-type]
            except TypeError:  # One of them is an error's text.
                draft.tags.append(b"")
                place, cause = next(each for each in enumerate(own) if isinstance(each[1], str))
                name = f"tags[{place}]" if len(own) > 1 else "tag"
                refusal = "bad_encoding", f"entries[{number}].{name} {cause!s}"
                draft.bad_tag = draft.bad_tag or (number, refusal)
        self._unread_tags, self._unread_entries = [], []

    def finish(self, points: Sequence[bytes | Refusal]) -> dict[int, Document]:
        """The good documents by their places, given what came of checking each point."""
        documents, outcomes = {}, iter(points)
        for draft in self._drafts:
            result = self._finish(draft, list(islice(outcomes, len(draft.tag_counts))))
            if isinstance(result, Document):
                documents[draft.place] = result
            else:
                self.errors[draft.place] = result
            draft.tags.clear()
        return documents

    def _finish(self, draft: _Draft, outcomes: Sequence[bytes | Refusal]) -> Document | Refusal:
        points = []
        for number, point in enumerate(outcomes):
            if isinstance(point, tuple):
                return point[0], f"entries[{number}].{self._group} {point[1]}"
            if draft.bad_tag and draft.bad_tag[0] == number:
                return draft.bad_tag[1]
            points.append(point)
        counts = b"".join(map(TAG_COUNT.pack, draft.tag_counts))
        document = Document(draft.id, b"".join(points), b"".join(draft.tags), counts)
        # An export has it uncompressed and in hexadecimal, and must fit in a request again.
        # The rest bounds JSON's punctuation, the id's escapes and the request's other fields.
        exported = 2 * document.size + 4 * sum(draft.tag_counts) + 24 * len(points)
        exported += 6 * len(draft.id) + 256
        if exported > (most := self._limits.max_body_bytes):
            message = f"it would take {exported} bytes to restore, and a request has {most}"
            return "too_large", message
        return document
