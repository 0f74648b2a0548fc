"""A bit for each position that holds a document. By it, a row that has vanished is missed.

A block of the map that is itself damaged is ignored, and rebuilt by the next write to it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Row, bindparam, select

from pairingd_server.indexes.rows import BLOCK, block_row
from pairingd_server.store.checksums import checksum
from pairingd_server.store.schema import documents, positions
from pairingd_server.store.transaction import Transaction

_OWN = positions.c.index_id == bindparam("index")
_BETWEEN = select(positions).where(
    _OWN, positions.c.block.between(bindparam("first"), bindparam("last"))
)
_ONE = _OWN, positions.c.block == bindparam("number")
_UPDATE, _DELETE = positions.update().where(*_ONE), positions.delete().where(*_ONE)
_HELD = select(documents.c.position).where(
    documents.c.index_id == bindparam("index"),
    documents.c.position.between(bindparam("first"), bindparam("last")),
)


def first_missing(
    transaction: Transaction, index_id: int, after: int, until: int, found: Sequence[int]
) -> int | None:
    """The first position in the range that should hold a document, and is not among `found`."""
    where = {"index": index_id, "first": (after + 1) // BLOCK, "last": until // BLOCK}
    seen, missing = _by_block(found), []
    for row in transaction.execute(_BETWEEN, where).all():
        if bits := _bits(row):
            start = row.block * BLOCK
            low, high = max(0, after + 1 - start), min(BLOCK, until + 1 - start)
            if bits := bits & ~seen[row.block] & ((1 << high) - (1 << low)):
                missing.append(start + (bits & -bits).bit_length() - 1)
    return min(missing, default=None)


def update(
    transaction: Transaction, index_id: int, filled: Iterable[int], emptied: Iterable[int]
) -> int:
    """Follows a change to the documents. Gives how many of the emptied positions were marked."""
    ones, zeros = _by_block(filled), _by_block(emptied)
    blocks, cleared = sorted(ones.keys() | zeros.keys()), 0
    stored = {
        row.block: _bits(row)
        for among in transaction.among(positions.c.block, blocks)
        for row in transaction.execute(select(positions).where(_OWN, among), {"index": index_id})
    }
    for block in blocks:
        bits = stored.get(block)
        if bits is None:
            span = {"index": index_id, "first": block * BLOCK, "last": (block + 1) * BLOCK - 1}
            bits = _by_block(map(int, transaction.execute(_HELD, span).scalars()))[block]
        else:
            cleared += (bits & zeros[block]).bit_count()
            bits = bits & ~zeros[block] | ones[block]
        row, where = block_row(index_id, block, bits), {"index": index_id, "number": block}
        if not bits:
            transaction.execute(_DELETE, where)
        elif block in stored:
            transaction.execute(_UPDATE, where | {"bits": row[2], "checksum": row[3]})
        else:
            transaction.insert(positions, [row])
    return cleared


def _bits(row: Row[*tuple[Any, ...]]) -> int | None:
    is_intact = row.checksum == checksum(row.index_id, row.block, row.bits)
    return int.from_bytes(row.bits, "little") if is_intact else None


def _by_block(given: Iterable[int]) -> defaultdict[int, int]:
    blocks: defaultdict[int, int] = defaultdict(int)
    for position in given:
        blocks[position // BLOCK] |= 1 << position % BLOCK
    return blocks
