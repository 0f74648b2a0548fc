"""Version 2: checksums, a map of positions, revisions for cursors, and sizes for quotas."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from alembic import op
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Integer,
    LargeBinary,
    MetaData,
    Row,
    Table,
    func,
    select,
)

from pairingd_server.indexes import rows
from pairingd_server.indexes.records import (
    PAGE_BYTES,
    TAG_COUNT,
    Document,
    Index,
    IndexSettings,
    Revision,
)

revision = "2"
down_revision = "1"

_ROWS_AT_ONCE = 2048


def upgrade() -> None:
    connection = op.get_bind()
    is_postgres = connection.dialect.name == "postgresql"
    if is_postgres:
        # Every transaction of an older replica reads this table first, so none is left halfway.
        op.execute("LOCK TABLE pairingd_schema")
    added = "bytes replaced revision stamp fingerprint settings_checksum checksum"
    for name in added.split():
        column = Column(name, BigInteger, nullable=False, server_default="0")
        op.add_column("pairingd_indexes", column)
    op.create_index("pairingd_indexes_fingerprint", "pairingd_indexes", ["fingerprint"])
    documents = op.create_table(
        "pairingd_index_documents",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("index_id", BigInteger, nullable=False),
        Column("position", BigInteger, nullable=False),
        Column("key", LargeBinary, nullable=False),
        Column("fingerprint", BigInteger, nullable=False),
        Column("entries", Integer, nullable=False),
        Column("head_checksum", BigInteger, nullable=False),
        Column("content_checksum", BigInteger, nullable=False),
        Column("tag_counts", LargeBinary, nullable=False),
        Column("points", LargeBinary, nullable=False),
        Column("tags", LargeBinary, nullable=False),
    )
    for names in ["index_id", "position"], ["key"], ["fingerprint"]:
        op.create_index(f"{documents.name}_{names[-1]}", documents.name, names)
    positions = op.create_table(
        "pairingd_index_positions",
        Column("index_id", BigInteger, primary_key=True, autoincrement=False),
        Column("block", BigInteger, primary_key=True, autoincrement=False),
        Column("bits", LargeBinary, nullable=False),
        Column("checksum", BigInteger, nullable=False),
    )
    revisions = op.create_table(
        "pairingd_index_revisions",
        Column("index_id", BigInteger, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, primary_key=True, autoincrement=False),
        Column("stamp", BigInteger, nullable=False),
        Column("position", BigInteger, nullable=False),
    )
    if is_postgres:
        # A removal updates these rows, and on a full disk must find room in their own pages.
        for name in "pairingd_indexes", positions.name:
            op.execute(f"ALTER TABLE {name} SET (fillfactor = 50)")

    indexes, old = (
        Table(name, MetaData(), autoload_with=connection)
        for name in ("pairingd_indexes", "pairingd_documents")
    )
    for row in connection.execute(select(indexes)).all():
        index = _move(connection, _index(row), old, documents, positions)
        if not index.deleted:
            index = index._replace(revision=Revision(1, secrets.randbits(63)))
            connection.execute(revisions.insert().values((row.id, *index.revision, index.position)))
        values = rows.index_row(row.tenant, index)
        connection.execute(indexes.update().where(indexes.c.id == row.id).values(values))
    op.drop_table(old.name)


def _index(row: Row[Any]) -> Index:
    settings = IndexSettings(
        row.curve, row.point_group, row.pairing, row.gt_format, row.hash, row.prefix, row.tag_bytes
    )
    return Index(row.id, row.name, settings, row.deleted, position=row.position)


def _move(
    connection: Connection, index: Index, old: Table, documents: Table, positions: Table
) -> Index:
    """Moves an index's documents to the new table, and gives it with its totals."""
    blocks: defaultdict[int, int] = defaultdict(int)
    count = entries = size = last = 0
    for batch in _take(connection, old, index.id):
        values = []
        for row in batch:
            document = Document(
                row.key[rows.INDEX_ID_BYTES :], row.points, row.tags, row.tag_counts
            )
            made = rows.document_row(index.id, row.position, document)
            values.append(dict(zip(documents.c.keys()[1:], made, strict=True)))
            if _is_misshapen(document, index.settings.tag_bytes):
                values[-1]["content_checksum"] = -1  # It was damaged, and must stay known as such.
            blocks[row.position // rows.BLOCK] |= 1 << row.position % rows.BLOCK
            count, entries, last = count + 1, entries + document.entries, row.position
            size += rows.charge(len(document.id), document.size)
        connection.execute(documents.insert(), values)
    for block, bits in blocks.items():
        connection.execute(positions.insert().values(rows.block_row(index.id, block, bits)))
    return index._replace(
        documents=count, entries=entries, bytes=size, position=max(last, index.position)
    )


def _take(connection: Connection, old: Table, index_id: int) -> Iterator[list[Row[Any]]]:
    """An index's rows, a few at a time. They are deleted, so that SQLite reuses their pages."""
    own, after = old.c.index_id == index_id, 0
    sizes = select(old.c.position, func.length(old.c.points) + func.length(old.c.tags))
    sizes = sizes.order_by(old.c.position).limit(_ROWS_AT_ONCE)
    while ahead := connection.execute(sizes.where(own, old.c.position > after)).all():
        taken = sum(total <= PAGE_BYTES for total in accumulate(size for _, size in ahead)) or 1
        lot = own, old.c.position > after, old.c.position <= ahead[taken - 1].position
        batch = connection.execute(select(old).where(*lot).order_by(old.c.position)).all()
        connection.execute(old.delete().where(*lot))
        yield list(batch)
        after = batch[-1].position


def _is_misshapen(document: Document, tag_bytes: int) -> bool:
    if not document.entries or len(document.tag_counts) % TAG_COUNT.size:
        return True
    tags = sum(count for (count,) in TAG_COUNT.iter_unpack(document.tag_counts))
    return len(document.tags) != tags * tag_bytes or len(document.points) % document.entries > 0
