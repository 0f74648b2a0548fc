"""The segments' own rows.

An archive's live segments cover its positions with no gap, so one that has vanished is missed.
"""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from operator import attrgetter
from typing import Any
from zlib import crc32

from sqlalchemy import ColumnElement, Select, bindparam, func, select

from pairingd_server.archives.catalog import Archive
from pairingd_server.store.errors import StoreError, damaged
from pairingd_server.store.schema import archive_segments as table
from pairingd_server.store.transaction import Transaction

# What the quota is charged for a segment's own row.
_ROW_BYTES = 256


class State(StrEnum):
    """Words, so that no flipped bit turns one into another."""

    ADDING = "adding"
    REWRITING = "rewriting"
    LIVE = "live"
    DEAD = "dead"


@dataclass(slots=True)
class Segment:
    id: int
    archive_id: int
    after: int = 0
    until: int = 0
    """It has the positions above `after` and up to this."""
    base: int = 0
    """A record's position is its rank plus this."""
    serial: int = 0
    epoch: int = 0
    buckets: int = 0
    records: int = 0
    rows: int = 0
    """How many of its buckets and records have arrived."""
    documents: int = 0
    largest: int = 0
    """The size of its largest record."""
    size: int = _ROW_BYTES
    touched: int = 0
    """When its last part arrived, in Unix seconds."""
    upload: bytes = b""
    point: bytes = b""


_NAMES = [field.name for field in fields(Segment)]
_values = attrgetter(*_NAMES)
_NUMBERS = struct.Struct(f">{len(_NAMES) - 2}q")
_ALL = select(*table.c[*_NAMES], table.c.checksum)
_UPDATE = table.update().where(table.c.id == bindparam("row"))
_LIVE = table.c.state == State.LIVE.value, table.c.archive_id == bindparam("archive")
_START = (
    select(func.coalesce(func.max(table.c.after), 0))
    .where(*_LIVE, table.c.after <= bindparam("after"))
    .correlate(None)
    .scalar_subquery()
)
_IN_RANGE = *_LIVE, table.c.after >= _START, table.c.after < bindparam("until")
_OLDEST = _ALL.where(*_IN_RANGE).order_by(table.c.after).limit(bindparam("most"))
_NEWEST = _ALL.where(*_IN_RANGE).order_by(table.c.after.desc()).limit(bindparam("most"))
_SPLIT = (
    select(table.c.after)
    .where(*_IN_RANGE)
    .order_by(table.c.after.desc())
    .limit(1)
    .offset(bindparam("skipped"))
)
_WITH_STATE = _ALL.add_columns(table.c.state)
_OF_UPLOAD = _WITH_STATE.where(
    table.c.upload == bindparam("upload"), table.c.serial == bindparam("serial")
)


def _checksum(values: Sequence[Any]) -> int:
    try:
        return crc32(values[-1], crc32(values[-2], crc32(_NUMBERS.pack(*values[:-2]))))
    except (struct.error, TypeError):  # In a damaged SQLite file, a column may hold any type.
        return -1


def _read(row: Sequence[Any]) -> Segment | None:
    values = row[: len(_NAMES)]
    return Segment(*values) if _checksum(values) == row[len(_NAMES)] else None


def damage(archive: Archive, what: str) -> StoreError:
    return damaged(f"{what} of the archive {archive.name} is damaged; merge it with repair")


def _checked(archive: Archive, rows: Iterable[Sequence[Any]]) -> list[Segment]:
    read = list(map(_read, rows))
    intact = [each for each in read if each]
    if len(intact) < len(read):
        raise damage(archive, "a segment")
    return intact


def _rows(
    tx: Transaction, query: Select[Any], archive: Archive, after: int, until: int, most: int
) -> Sequence[Sequence[Any]]:
    where = {"archive": archive.id, "after": after, "until": until, "most": most}
    return tx.run(query, where) if after < until else []


def _check_cover(archive: Archive, rising: Sequence[Segment], after: int, until: int) -> None:
    starts, ends = [each.after for each in rising], [each.until for each in rising]
    if after < until and not (
        rising and starts[0] <= after and until <= ends[-1] and starts[1:] == ends[:-1]
    ):
        raise damage(archive, "the list of segments")


def oldest(tx: Transaction, archive: Archive, after: int, until: int, most: int) -> list[Segment]:
    """The first live segments that have positions above `after` and up to `until`."""
    page = _checked(archive, _rows(tx, _OLDEST, archive, after, until, most))
    _check_cover(archive, page, after, page[-1].until if len(page) == most else until)
    return page


def newest(tx: Transaction, archive: Archive, after: int, until: int, most: int) -> list[Segment]:
    """The last ones, with the very last first."""
    page = _checked(archive, _rows(tx, _NEWEST, archive, after, until, most))
    _check_cover(archive, page[::-1], page[-1].after if len(page) == most else after, until)
    return page


def newest_intact(
    tx: Transaction, archive: Archive, after: int, until: int, most: int
) -> tuple[list[Segment], int]:
    """The same without the damaged ones, and the position down to which they are all there is."""
    rows = _rows(tx, _NEWEST, archive, after, until, most)
    page = [each for each in map(_read, rows) if each]
    if len(rows) == most and not page:
        raise damaged(f"too many segments of the archive {archive.name} are damaged to repair it")
    return page, page[-1].after if len(rows) == most else after


def splits(
    tx: Transaction, archive: Archive, after: int, until: int, count: int, step: int
) -> list[int]:
    """Positions that cut the newest segments of a range into runs of `step`."""
    found: list[int] = []
    while len(found) < count and after < until:
        where = {"archive": archive.id, "after": after, "until": until, "skipped": step - 1}
        start = next((start for (start,) in tx.run(_SPLIT, where)), None)
        if not isinstance(start, int) or start <= after:
            break
        found.append(until := start)
    return found


def live_by_id(tx: Transaction, archive: Archive, ids: Iterable[int]) -> dict[int, Segment]:
    """Those of the ids that are this archive's live segments."""
    rows = tx.look_up(_WITH_STATE, table.c.id, sorted(ids))
    return {segment.id: segment for segment in _own(archive, rows, State.LIVE)}


def of_upload(
    tx: Transaction, archive: Archive, upload: bytes, serial: int, state: State
) -> Segment | None:
    rows = tx.run(_OF_UPLOAD, {"upload": upload, "serial": serial})
    return next(iter(_own(archive, rows, state)), None)


def _own(archive: Archive, rows: Iterable[Sequence[Any]], state: State) -> list[Segment]:
    """Those rows of `_WITH_STATE` that are the archive's, and in this state."""
    return _checked(archive, (row for row in rows if (row[1], row[-1]) == (archive.id, state)))


def in_state(tx: Transaction, archive: Archive, state: State, most: int) -> list[Segment]:
    """The first ones, by their positions."""
    query = _ALL.where(*of(archive, state)).order_by(table.c.after).limit(most)
    return _checked(archive, tx.execute(query))


def of(archive: Archive, state: State) -> tuple[ColumnElement[bool], ...]:
    return table.c.state == state.value, table.c.archive_id == archive.id


def insert(tx: Transaction, segment: Segment, state: State) -> None:
    """Gives the segment its id. Its row is not intact until it has been saved."""
    values = dict(zip(_NAMES[1:], _values(segment)[1:], strict=True), state=state.value, checksum=0)
    segment.id = tx.insert_one(table, values)


def save(tx: Transaction, segments: Iterable[Segment], state: State) -> None:
    changes = [
        dict(
            zip(_NAMES[1:], values[1:], strict=True),
            row=values[0],
            state=state.value,
            checksum=_checksum(values),
        )
        for values in map(_values, segments)
    ]
    if len(changes) == 1:
        tx.run(_UPDATE, changes[0])
    elif changes:
        tx.execute(_UPDATE, changes)


def kill(tx: Transaction, *conditions: ColumnElement[bool]) -> None:
    """Leaves segments to be swept."""
    tx.execute(table.update().where(*conditions).values(state=State.DEAD.value))
