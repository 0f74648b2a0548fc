"""The tables as the newest migration leaves them. This is a stored format: see `migrations/`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    UniqueConstraint,
)

VERSION = 1
VERSION_TABLE = "pairingd_schema"

metadata = MetaData()

indexes = Table(
    "pairingd_indexes",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("tenant", String, nullable=False),
    Column("name", String, nullable=False),
    # A deleted index keeps its row, so that its positions go on counting.
    Column("deleted", Boolean, nullable=False),
    Column("curve", String, nullable=False),
    Column("point_group", String, nullable=False),
    Column("pairing", String, nullable=False),
    Column("gt_format", String, nullable=False),
    Column("hash", String, nullable=False),
    Column("prefix", LargeBinary, nullable=False),
    Column("tag_bytes", Integer, nullable=False),
    Column("documents", BigInteger, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
    UniqueConstraint("tenant", "name", name="pairingd_indexes_name"),
)

# A row is never updated. A document that replaces another is a new row, at a new position.
documents = Table(
    "pairingd_documents",
    metadata,
    Column("index_id", BigInteger, primary_key=True, autoincrement=False),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    # The index's id in eight big-endian bytes, then the document's. Were they two columns, a
    # planner with no statistics on a new index could look an id up by scanning that whole index.
    Column("key", LargeBinary, nullable=False),
    Column("entries", Integer, nullable=False),
    Column("tag_counts", LargeBinary, nullable=False),
    Column("points", LargeBinary, nullable=False),
    Column("tags", LargeBinary, nullable=False),
    UniqueConstraint("key", name="pairingd_documents_key"),
)
