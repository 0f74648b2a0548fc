"""A cursor is a position, with the revision that the index had when it was given out."""

import struct
from typing import NamedTuple, Self
from zlib import crc32

from pairingd_server.indexes.records import Revision
from pairingd_server.store.errors import StoreError

_FIELDS = struct.Struct(">qqq")
_START_AGAIN = "start again with neither cursor nor after, and expect documents that you have seen"


class Cursor(NamedTuple):
    position: int
    revision: Revision

    def text(self) -> str:
        fields = _FIELDS.pack(self.position, *self.revision)
        return f"c{fields.hex()}{crc32(fields):08x}"

    @classmethod
    def parse(cls, text: str) -> Self:
        text = text.strip().lower()
        try:
            position, *revision = _FIELDS.unpack_from(bytes.fromhex(text[1:]))
        except (ValueError, struct.error):
            pass
        else:
            cursor = cls(position, Revision(*revision))
            if cursor.text() == text and position >= 0:
                return cursor
        raise StoreError("bad_request", "cursor must be one that a reply gave, whole and unchanged")


def stale(name: str) -> StoreError:
    return StoreError(
        "stale_cursor",
        f"the cursor is not from the index {name} as it is now, which may have been restored from "
        f"a backup or made again; {_START_AGAIN}",
    )


def past_the_end(name: str, after: int, position: int) -> StoreError:
    return StoreError(
        "stale_cursor",
        f"position {after} is past the end of the index {name}, which is at {position} and may "
        f"have been restored from a backup; {_START_AGAIN}",
    )
