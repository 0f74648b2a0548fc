"""Version 1: indexes and their documents."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, String, UniqueConstraint

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "pairingd_indexes",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("tenant", String, nullable=False),
        Column("name", String, nullable=False),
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
    op.create_table(
        "pairingd_documents",
        Column("index_id", BigInteger, primary_key=True, autoincrement=False),
        Column("position", BigInteger, primary_key=True, autoincrement=False),
        Column("key", LargeBinary, nullable=False),
        Column("entries", Integer, nullable=False),
        Column("tag_counts", LargeBinary, nullable=False),
        Column("points", LargeBinary, nullable=False),
        Column("tags", LargeBinary, nullable=False),
        UniqueConstraint("key", name="pairingd_documents_key"),
    )
