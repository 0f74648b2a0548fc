"""The tables as the newest migration leaves them. This is a stored format: see `migrations/`.

docs/internals/store.md says what each checksum covers.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    UniqueConstraint,
)

VERSION = 3
VERSION_TABLE = "pairingd_schema"

metadata = MetaData()

# Only an INTEGER counts itself in SQLite, where it has 64 bits.
ROW_ID = BigInteger().with_variant(Integer, "sqlite")

indexes = Table(
    "pairingd_indexes",
    metadata,
    Column("id", ROW_ID, primary_key=True),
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
    Column("bytes", BigInteger, nullable=False, server_default="0"),
    # The position of the last document that replaced another.
    Column("replaced", BigInteger, nullable=False, server_default="0"),
    # The newest row of `revisions`.
    Column("revision", BigInteger, nullable=False, server_default="0"),
    Column("stamp", BigInteger, nullable=False, server_default="0"),
    Column("fingerprint", BigInteger, nullable=False, server_default="0"),
    Column("settings_checksum", BigInteger, nullable=False, server_default="0"),
    Column("checksum", BigInteger, nullable=False, server_default="0"),
    UniqueConstraint("tenant", "name", name="pairingd_indexes_name"),
    Index("pairingd_indexes_fingerprint", "fingerprint"),
)

# A row is never updated. A document that replaces another is a new row, at a new position. Nothing
# that could be damaged is unique, or a damaged row could stand in a good one's way.
documents = Table(
    "pairingd_index_documents",
    metadata,
    Column("id", ROW_ID, primary_key=True),
    Column("index_id", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
    # The index's id in eight big-endian bytes, then the document's. Were they two columns, a
    # planner with no statistics on a new index could look an id up by scanning that whole index.
    Column("key", LargeBinary, nullable=False),
    Column("fingerprint", BigInteger, nullable=False),
    Column("entries", Integer, nullable=False),
    Column("head_checksum", BigInteger, nullable=False),
    Column("content_checksum", BigInteger, nullable=False),
    Column("tag_counts", LargeBinary, nullable=False),
    Column("points", LargeBinary, nullable=False),
    Column("tags", LargeBinary, nullable=False),
    Index("pairingd_index_documents_position", "index_id", "position"),
    Index("pairingd_index_documents_key", "key"),
    Index("pairingd_index_documents_fingerprint", "fingerprint"),
)

# Which positions hold a document, so that a row which has vanished is missed.
positions = Table(
    "pairingd_index_positions",
    metadata,
    Column("index_id", BigInteger, primary_key=True, autoincrement=False),
    Column("block", BigInteger, primary_key=True, autoincrement=False),
    Column("bits", LargeBinary, nullable=False),
    Column("checksum", BigInteger, nullable=False),
)

# A random stamp for each add. After a restore, the same revisions get other stamps.
revisions = Table(
    "pairingd_index_revisions",
    metadata,
    Column("index_id", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    Column("stamp", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
)


def _numbers(names: str) -> list[Column[int]]:
    return [Column(name, BigInteger, nullable=False) for name in names.split()]


def _blobs(names: str) -> list[Column[bytes]]:
    return [Column(name, LargeBinary, nullable=False) for name in names.split()]


# The classes in `pairingd_server.archives` say what the columns of the next five tables hold.
archives = Table(
    "pairingd_archives",
    metadata,
    Column("id", ROW_ID, primary_key=True),
    Column("tenant", String, nullable=False),
    Column("name", String, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("upload_committed", Boolean, nullable=False),
    *_numbers("incarnation position replaced_position rewrites documents segments set_aside"),
    *_numbers("kept_bytes rewrite_bytes bytes checksum"),
    *_blobs("fingerprint token_hash upload"),
    UniqueConstraint("tenant", "name", name="pairingd_archives_name"),
)

archive_segments = Table(
    "pairingd_archive_segments",
    metadata,
    Column("id", ROW_ID, primary_key=True),
    Column("state", String, nullable=False),
    *_numbers("archive_id after until base serial epoch buckets records rows documents"),
    *_numbers("largest size touched checksum"),
    *_blobs("upload point"),
    Index("pairingd_archive_segments_position", "state", "archive_id", "after"),
    Index("pairingd_archive_segments_upload", "upload", "serial"),
    # Were a vanished segment's id given out again, its rows would block every new segment's.
    sqlite_autoincrement=True,
)

archive_buckets = Table(
    "pairingd_archive_buckets",
    metadata,
    Column("id", ROW_ID, primary_key=True, autoincrement=False),
    *_numbers("checksum"),
    *_blobs("postings"),
)

archive_records = Table(
    "pairingd_archive_records",
    metadata,
    Column("id", ROW_ID, primary_key=True, autoincrement=False),
    *_numbers("rank rank_checksum checksum"),
    # Null once the document has been removed.
    Column("handle", LargeBinary),
    *_blobs("digest sealed"),
    Index("pairingd_archive_records_handle", "handle"),
)

# Records that did not open, each with all that was needed to open it.
archive_set_aside = Table(
    "pairingd_archive_set_aside",
    metadata,
    Column("id", ROW_ID, primary_key=True),
    *_numbers("archive_id position epoch number"),
    *_blobs("point handle sealed"),
    Index("pairingd_archive_set_aside_archive", "archive_id"),
)

# What counts towards a tenant's quota, by kind. Each has `tenant`, `name`, `deleted` and `bytes`.
HOLDERS = {"indexes": indexes, "archives": archives}
