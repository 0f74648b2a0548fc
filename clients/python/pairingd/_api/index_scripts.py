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


class Page(NamedTuple):
    documents: list[Document]
    position: int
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
    errors: dict[int, PairingdError] = {}
    batch: list[_Numbered] = []
    entries = 0
    for place, document in enumerate(documents):
        given = _document_fields(document)
        if not _is_unicode(document.id):
            errors[place] = BadEncodingError("id is not Unicode text: it has a lone surrogate")
            continue
        size = len(given["entries"]) or 1
        if batch and entries + size > requester.endpoint.batch_size:
            parts += yield from _add(requester, fields, batch)
            batch, entries = [], 0
        batch.append((place, given))
        entries += size
    parts += yield from _add(requester, fields, batch)
    for part in parts:
        errors.update(part.errors)
    for place, error in errors.items():
        error.index = place
    return Added(
        added=sum(part.added for part in parts),
        unchanged=sum(part.unchanged for part in parts),
        errors=dict(sorted(errors.items())),
        position=max(part.position for part in parts),
    )


def _add(requester: Requester, fields: Fields, batch: Sequence[_Numbered]) -> Script[list[Added]]:
    """A key that only adds cannot ask for the limits, so a request that is too large is halved."""

    def read(reply: Fields) -> Added:
        errors = {batch[e["index"]][0]: error_of(e["code"], e["message"]) for e in reply["errors"]}
        return Added(errors=errors, **_numbers(reply, "added", "unchanged", "position"))

    try:
        request = {**fields, "documents": [document for _, document in batch]}
        return [(yield from _ask(requester, "index_add", request, read))]
    except TooLargeError as error:
        if not batch:
            raise
        if len(batch) == 1:
            [nothing] = yield from _add(requester, fields, [])
            return [dataclasses.replace(nothing, errors={batch[0][0]: error})]
    half = len(batch) // 2
    first = yield from _add(requester, fields, batch[:half])
    return first + (yield from _add(requester, fields, batch[half:]))


def remove(requester: Requester, name: str, ids: Iterable[str]) -> Script[int]:
    if isinstance(ids, str):
        raise TypeError("ids is a list of ids; for one, write [id]")
    # No document has an id that is not Unicode.
    remaining, removed = filter(_is_unicode, ids), 0
    while True:
        batch = list(itertools.islice(remaining, requester.endpoint.batch_size))
        removed += yield from _remove(requester, name, batch)
        if len(batch) < requester.endpoint.batch_size:
            return removed


def _remove(requester: Requester, name: str, ids: list[str]) -> Script[int]:
    try:
        request = {"name": name, "ids": ids}
        return (
            yield from _ask(requester, "index_remove", request, lambda reply: int(reply["removed"]))
        )
    except TooLargeError:
        if len(ids) <= 1:
            raise
    half = len(ids) // 2
    first = yield from _remove(requester, name, ids[:half])
    return first + (yield from _remove(requester, name, ids[half:]))


def spread(
    requester: Requester,
    index: Index,
    trapdoors: Iterable[bytes],
    after: int,
    until: int | None,
    **more: Any,
) -> list[Script[Found]]:
    """A search as ranges of positions, which a balancer can give to different replicas."""
    if isinstance(trapdoors, bytes | bytearray):
        raise TypeError("trapdoors is a list of points; for one, write [trapdoor]")
    if after < 0 or (until or 0) < 0:
        raise BadRequestError("after and until are positions, which are not negative")
    points = [as_point("a trapdoor", trapdoor) for trapdoor in trapdoors]
    fields = {"name": index.name, "trapdoors": points, **more}
    last = index.position if until is None else min(until, index.position)
    span = last - after
    documents = min(span, index.documents)
    pairs = documents * index.entries * len(points) // max(index.documents, 1)
    count = max(
        1, min(requester.endpoint.concurrency, documents, pairs // requester.endpoint.batch_size)
    )
    edges = [after + span * part // count for part in range(count + 1)]
    return [_search(requester, fields, *ends) for ends in itertools.pairwise(edges)]


def _search(requester: Requester, fields: Fields, after: int, until: int) -> Script[Found]:
    def read(reply: Fields) -> tuple[Found, bool]:
        matches = {match["id"]: list(match["trapdoors"]) for match in reply["matches"]}
        numbers = _numbers(reply, "position", "pairings")
        return Found(matches=matches, devices=list(reply["devices"]), **numbers), _more(
            reply, after
        )

    parts, more = [], True
    while more:
        request = {**fields, "after": after, "until": until}
        part, more = yield from _ask(requester, "index_search", request, read)
        parts.append(part)
        after = part.position
    return join(parts)


def join(parts: Sequence[Found]) -> Found:
    return Found(
        matches={id: places for part in parts for id, places in part.matches.items()},
        position=parts[-1].position,
        pairings=sum(part.pairings for part in parts),
        devices=sorted({device for part in parts for device in part.devices}),
    )


def page(requester: Requester, name: str, after: int) -> Script[Page]:
    def read(reply: Fields) -> Page:
        documents = [Document(each["id"], list(_entries(each))) for each in reply["documents"]]
        return Page(documents, operator.index(reply["position"]), _more(reply, after))

    return _ask(requester, "index_documents", {"name": name, "after": after}, read)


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
