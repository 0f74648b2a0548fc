"""Pages of an index. Every row is checked as it is read."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import bindparam, func, select

from pairingd_server.indexes import catalog, cursors, position_map, rows
from pairingd_server.indexes.records import (
    PAGE_BYTES,
    TAG_COUNT,
    Index,
    Page,
    Span,
    damaged_document,
)
from pairingd_server.store.checksums import fingerprint
from pairingd_server.store.schema import documents
from pairingd_server.store.transaction import Transaction

_LAST_POSITION = (1 << 63) - 1
_IN_RANGE = (
    documents.c.index_id == bindparam("index"),
    documents.c.position > bindparam("after"),
    documents.c.position <= bindparam("until"),
)
_SIZES = (
    select(
        documents.c.position,
        func.coalesce(func.length(documents.c.tag_counts), 0),
        func.coalesce(func.length(documents.c.key) + catalog.CONTENT_BYTES, 0),
    )
    .where(*_IN_RANGE)
    .order_by(documents.c.position)
    .limit(bindparam("limit"))
)
WHOLE_ROWS = select(
    documents.c.position,
    documents.c.entries,
    documents.c.key,
    documents.c.points,
    documents.c.tags,
    documents.c.tag_counts,
    documents.c.head_checksum,
    documents.c.content_checksum,
    documents.c.fingerprint,
)
_PAGE = WHOLE_ROWS.where(*_IN_RANGE).order_by(documents.c.position)


def start(
    transaction: Transaction, name: str, cursor: str, after: int, until: int | None
) -> tuple[Index, Span]:
    """What a request covers. With both a cursor and `after`, the later counts."""
    index = catalog.find(transaction, name)
    if cursor:
        position, revision = cursors.Cursor.parse(cursor)
        catalog.check_history(transaction, index, revision)
        after = max(after, position)
    if after > index.position:
        raise cursors.past_the_end(name, after, index.position)
    limit = _LAST_POSITION if until is None else max(after, until)
    return index, Span(after, min(limit, index.position), limit, index.revision)


def page(transaction: Transaction, name: str, span: Span, entries: int, first: int) -> Page:
    """The span's first documents, as many as fit in `entries` and in `PAGE_BYTES`.

    The first is taken in any case, if it has at most `first` entries.
    """
    index = catalog.find(transaction, name)
    catalog.check_history(transaction, index, span.revision)
    # A document that is replaced before its turn has moved to a later position.
    until = min(span.limit, max(span.until, index.replaced))
    where = {"index": index.id, "after": span.after, "until": until}
    ahead = transaction.execute(_SIZES, {**where, "limit": entries + 2}).all()
    counts = [length // TAG_COUNT.size or 1 for _, length, _ in ahead]
    taken = min(
        bisect_right(list(accumulate(counts)), entries),
        bisect_right(list(accumulate(size for _, _, size in ahead)), PAGE_BYTES),
    ) or int(bool(ahead) and counts[0] <= first)
    position, next_entries = until, 0
    if taken < len(ahead):
        position = int(ahead[taken - 1][0] if taken else ahead[0][0] - 1)
        next_entries = counts[taken]
    found = transaction.execute(_PAGE, {**where, "until": position}).all()
    columns = _checked(transaction, index, span.after, position, found)
    return Page(Span(position, until, span.limit, index.revision), next_entries, *columns)


def is_intact(row: Sequence[Any], prefix: bytes) -> bool:
    """Whether one of `WHOLE_ROWS` is as it was written, in the index whose keys have `prefix`."""
    position, entries, key, points, tags, counts, head, content, _ = row
    try:
        size = len(points) + len(tags) + len(counts)
        return bool(
            rows.sealed_position(head, key, entries, size, content) == position
            and rows.content_checksum(points, tags, counts) == content
            and key.startswith(prefix)
        )
    except TypeError:  # In a damaged SQLite file, a column may hold any type.
        return False


def _checked(
    transaction: Transaction, index: Index, after: int, until: int, found: Sequence[Sequence[Any]]
) -> list[Sequence[Any]]:
    """The columns of a page. It raises unless the rows are all that the range should hold."""
    prefix = rows.key_prefix(index.id)
    good = [row for row in found if is_intact(row, prefix)]
    if len(good) < len(found):
        for row in found:
            # Any other bad row has lost its id, or has strayed here from another index.
            key = row[2]
            is_named = isinstance(key, bytes) and fingerprint(key) == row[-1]
            if is_named and key.startswith(prefix) and not is_intact(row, prefix):
                raise damaged_document(row[0], key[len(prefix) :])
    positions = [row[0] for row in good]
    if missing := position_map.first_missing(transaction, index.id, after, until, positions):
        raise damaged_document(missing, None)
    if not good:
        return []
    _, entries, keys, points, tags, counts, *_ = zip(*good, strict=True)
    return [positions, entries, [key[len(prefix) :] for key in keys], points, tags, counts]
