"""Version 3: archives."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, String, UniqueConstraint

revision = "3"
down_revision = "2"

_ROW_ID = BigInteger().with_variant(Integer, "sqlite")


def _numbers(names: str) -> list[Column[int]]:
    return [Column(name, BigInteger, nullable=False) for name in names.split()]


def _blobs(names: str) -> list[Column[bytes]]:
    return [Column(name, LargeBinary, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "pairingd_archives",
        Column("id", _ROW_ID, primary_key=True),
        Column("tenant", String, nullable=False),
        Column("name", String, nullable=False),
        Column("deleted", Boolean, nullable=False),
        Column("upload_committed", Boolean, nullable=False),
        *_numbers("incarnation position replaced_position rewrites documents segments set_aside"),
        *_numbers("kept_bytes rewrite_bytes bytes checksum"),
        *_blobs("fingerprint token_hash upload"),
        UniqueConstraint("tenant", "name", name="pairingd_archives_name"),
    )
    segments = "pairingd_archive_segments"
    op.create_table(
        segments,
        Column("id", _ROW_ID, primary_key=True),
        Column("state", String, nullable=False),
        *_numbers("archive_id after until base serial epoch buckets records rows documents"),
        *_numbers("largest size touched checksum"),
        *_blobs("upload point"),
        sqlite_autoincrement=True,
    )
    op.create_index(f"{segments}_position", segments, ["state", "archive_id", "after"])
    op.create_index(f"{segments}_upload", segments, ["upload", "serial"])
    op.create_table(
        "pairingd_archive_buckets",
        Column("id", _ROW_ID, primary_key=True, autoincrement=False),
        *_numbers("checksum"),
        *_blobs("postings"),
    )
    records = "pairingd_archive_records"
    op.create_table(
        records,
        Column("id", _ROW_ID, primary_key=True, autoincrement=False),
        *_numbers("rank rank_checksum checksum"),
        Column("handle", LargeBinary),
        *_blobs("digest sealed"),
    )
    op.create_index(f"{records}_handle", records, ["handle"])
    set_aside = "pairingd_archive_set_aside"
    op.create_table(
        set_aside,
        Column("id", _ROW_ID, primary_key=True),
        *_numbers("archive_id position epoch number"),
        *_blobs("point handle sealed"),
    )
    op.create_index(f"{set_aside}_archive", set_aside, ["archive_id"])
