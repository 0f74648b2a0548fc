"""What both clients do for the index routes: cutting, following `more`, and spreading a search."""

import dataclasses
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pairingd._api import index_wire
from pairingd._api.arguments import as_bytes, as_point
from pairingd._api.codes import error_of
from pairingd._api.index_records import Added, Document, Entry, Found, Index
from pairingd._api.index_wire import Fields, to_bytes
from pairingd._api.requester import Requester
from pairingd._api.results import whole
from pairingd._api.script import Script, T
from pairingd._transport.protocol import MALFORMED
from pairingd.errors import (
    BadEncodingError,
    BadReplyError,
    BadRequestError,
    PairingdError,
    TooLargeError,
)

# A document as a request has it, with its place in the call.
_Numbered = tuple[int, Fields]


class Start(NamedTuple):
    """Where a search or a listing begins. Of the two, the later counts."""

    after: int
    cursor: str | None


class Page(NamedTuple):
    documents: list[Document]
    rest: Start
    more: bool


def create(requester: Requester, fields: Fields) -> Script[Index]:
    if fields["prefix"] is not None:
        fields["prefix"] = as_bytes("prefix", fields["prefix"])
    return _ask(requester, "index_create", fields, _index)


def get(requester: Requester, name: str) -> Script[Index]:
    return _ask(requester, "index_get", {"name": name}, _index)


def get_all(requester: Requester) -> Script[list[Index]]:
    return _ask(requester, "index_list", {}, lambda reply: list(map(_index, reply["indexes"])))


def delete(requester: Requester, name: str) -> Script[None]:
    return _ask(requester, "index_delete", {"name": name}, lambda _: None)


def add(requester: Requester, fields: Fields, documents: Iterable[Document]) -> Script[Added]:
    """One request at a time, so that the documents take positions in their order."""
    parts: list[Added] = []
    unsent: dict[int, PairingdError] = {}
    batch: list[_Numbered] = []
    entries = 0
    try:
        for place, document in enumerate(documents):
            given = _document_fields(document)
            if not _is_unicode(document.id):
                unsent[place] = BadEncodingError("id is not Unicode text: it has a lone surrogate")
                continue
            size = len(given["entries"]) or 1
            if batch and entries + size > requester.endpoint.batch_size:
                yield from _add(requester, fields, batch, parts)
                batch, entries = [], 0
            batch.append((place, given))
            entries += size
        yield from _add(requester, fields, batch, parts)
    except PairingdError as error:
        error.result = _total(parts, unsent)
        raise
    result = _total(parts, unsent)
    return whole(result, result.errors)


def _total(parts: Sequence[Added], unsent: dict[int, PairingdError]) -> Added:
    errors = unsent | {place: error for part in parts for place, error in part.errors.items()}
    for place, error in errors.items():
        error.index = place
    return Added(
        added=sum(part.added for part in parts),
        unchanged=sum(part.unchanged for part in parts),
        errors=dict(sorted(errors.items())),
        position=max((part.position for part in parts), default=0),
    )


def _add(
    requester: Requester, fields: Fields, batch: Sequence[_Numbered], parts: list[Added]
) -> Script[None]:
    """A key that only adds cannot ask for the limits, so a request that is too large is halved."""

    def read(reply: Fields) -> Added:
        errors = {batch[e["index"]][0]: error_of(e["code"], e["message"]) for e in reply["errors"]}
        return Added(errors=errors, **_numbers(reply, "added", "unchanged", "position"))

    try:
        request = {**fields, "documents": [document for _, document in batch]}
        parts.append((yield from _ask(requester, "index_add", request, read)))
        return
    except TooLargeError as error:
        if not batch:
            raise
        if len(batch) == 1:
            yield from _add(requester, fields, [], parts)
            parts[-1].errors[batch[0][0]] = error
            return
    half = len(batch) // 2
    yield from _add(requester, fields, batch[:half], parts)
    yield from _add(requester, fields, batch[half:], parts)


def remove(
    requester: Requester, name: str, ids: Iterable[str], position: int | None
) -> Script[int]:
    if isinstance(ids, str):
        raise TypeError("ids is a list of ids; for one, write [id]")
    # No document has an id that is not Unicode.
    remaining, removed = filter(_is_unicode, ids), 0
    while True:
        batch = list(itertools.islice(remaining, requester.endpoint.batch_size))
        removed += yield from _remove(requester, name, batch)
        if len(batch) < requester.endpoint.batch_size:
            break
    if position is not None:
        removed += yield from _remove(requester, name, [], position)
    return removed


def _remove(
    requester: Requester, name: str, ids: list[str], position: int | None = None
) -> Script[int]:
    try:
        request = {"name": name, "ids": ids, "position": position}
        return (
            yield from _ask(requester, "index_remove", request, lambda reply: int(reply["removed"]))
        )
    except TooLargeError:
        if len(ids) <= 1:
            raise
    half = len(ids) // 2
    first = yield from _remove(requester, name, ids[:half])
    return first + (yield from _remove(requester, name, ids[half:]))


class Search:
    """`ranges` plans a search, the ranges run side by side, and `finish` ends it."""

    def __init__(
        self,
        requester: Requester,
        name: str,
        trapdoors: Iterable[bytes],
        start: Start,
        until: int | None,
        **options: Any,
    ) -> None:
        if isinstance(trapdoors, bytes | bytearray):
            raise TypeError("trapdoors is a list of points; for one, write [trapdoor]")
        if start.after < 0 or (until or 0) < 0:
            raise BadRequestError("after and until are positions, which are not negative")
        points = [as_point("a trapdoor", trapdoor) for trapdoor in trapdoors]
        self._requester = requester
        self._fields = {"name": name, "trapdoors": points, **options}
        self._start = start
        self._until = until

    def ranges(self) -> Script[list[Script[Found]]]:
        """Ranges of positions, which a balancer can give to different replicas. A short search has
        none.
        """
        index = yield from get(self._requester, self._fields["name"])
        last = index.position if self._until is None else min(self._until, index.position)
        if self._count(index, last) == 1:
            return []
        # This searches nothing. It gives the cursor's position, and a cursor by which every range
        # makes sure that it is in the same index.
        found = yield from self._follow(self._start, 0)
        self._start = after, cursor = Start(found.position, found.cursor)
        if (count := self._count(index, last)) == 1:
            return []
        edges = [after + (last - after) * part // count for part in range(count + 1)]
        return [self._follow(Start(low, cursor), high) for low, high in itertools.pairwise(edges)]

    def finish(self, parts: Sequence[Found]) -> Script[Found]:
        """A document that was replaced before its range came to it is now beyond them all."""
        start = Start(parts[-1].position, parts[-1].cursor) if parts else self._start
        if parts and start.after == self._until:
            return _join(parts)
        return _join([*parts, (yield from self._follow(start, self._until))])

    def _count(self, index: Index, last: int) -> int:
        endpoint = self._requester.endpoint
        documents = min(last - self._start.after, index.documents)
        pairs = documents * index.entries * len(self._fields["trapdoors"]) // (index.documents or 1)
        return max(1, min(endpoint.concurrency, documents, pairs // endpoint.batch_size))

    def _follow(self, start: Start, until: int | None) -> Script[Found]:
        def read(reply: Fields) -> tuple[Found, bool]:
            found = Found(
                matches={match["id"]: list(match["trapdoors"]) for match in reply["matches"]},
                cursor=reply["cursor"],
                devices=list(reply["devices"]),
                **_numbers(reply, "position", "pairings"),
            )
            return found, _more(reply, start.after)

        parts, more = [], True
        while more:
            request = {**self._fields, **start._asdict(), "until": until}
            part, more = yield from _ask(self._requester, "index_search", request, read)
            parts.append(part)
            start = Start(part.position, part.cursor)
        return _join(parts)


def _join(parts: Sequence[Found]) -> Found:
    matches: dict[str, list[int]] = {}
    for part in parts:
        for id, places in part.matches.items():
            matches.pop(id, None)  # It was replaced meanwhile, and is now the newer.
            matches[id] = places
    return Found(
        matches=matches,
        position=parts[-1].position,
        cursor=parts[-1].cursor,
        pairings=sum(part.pairings for part in parts),
        devices=sorted({device for part in parts for device in part.devices}),
    )


def page(requester: Requester, name: str, start: Start) -> Script[Page]:
    def read(reply: Fields) -> Page:
        documents = [Document(each["id"], list(_entries(each))) for each in reply["documents"]]
        rest = Start(operator.index(reply["position"]), reply["cursor"])
        return Page(documents, rest, _more(reply, start.after))

    return _ask(requester, "index_documents", {"name": name, **start._asdict()}, read)


def _ask(
    requester: Requester, route: str, fields: Fields, read: Callable[[Fields], T]
) -> Script[T]:
    reply = yield from requester.insist(index_wire.write(requester.endpoint, route, fields))
    try:
        return read(index_wire.read(requester.endpoint, route, reply))
    except MALFORMED:
        raise BadReplyError("the reply is not in pairingd's format; is the URL right?") from None


def _numbers(reply: Fields, *names: str) -> dict[str, int]:
    return {name: operator.index(reply[name]) for name in names}


def _more(reply: Fields, after: int) -> bool:
    if reply["more"] and reply["position"] <= after:
        raise ValueError("following this reply would never end")
    return bool(reply["more"])


def _index(reply: Fields) -> Index:
    fields = {field.name: reply[field.name] for field in dataclasses.fields(Index)}
    fields["prefix"] = to_bytes(fields["prefix"])
    return Index(**fields)


def _entries(document: Fields) -> Iterator[Entry]:
    for entry in document["entries"]:
        single = {name: to_bytes(entry[name]) for name in ("g1", "g2", "tag") if name in entry}
        yield Entry(tags=tuple(map(to_bytes, entry.get("tags", ()))), **single)


def _document_fields(document: Document) -> Fields:
    if not isinstance(document, Document):
        raise TypeError(f"a document must be a Document, not {type(document).__name__}")
    return {"id": document.id, "entries": list(map(entry_fields, document.entries))}


def entry_fields(entry: Entry) -> Fields:
    if not isinstance(entry, Entry):
        raise TypeError(f"an entry must be an Entry, not {type(entry).__name__}")
    single = ("g1", entry.g1), ("g2", entry.g2), ("tag", entry.tag)
    fields: Fields = {name: as_point(name, value) for name, value in single if value is not None}
    if entry.tags:
        fields["tags"] = [as_bytes("each of tags", tag) for tag in entry.tags]
    return fields


def _is_unicode(id: object) -> bool:
    if not isinstance(id, str):
        raise TypeError(f"an id must be str, not {type(id).__name__}")
    try:
        id.encode()
    except UnicodeEncodeError:
        return False
    return True
