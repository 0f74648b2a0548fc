"""All that differs between SQLite and PostgreSQL."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from threading import Lock
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    QueuePool,
    any_,
    bindparam,
    create_engine,
    text,
)

from pairingd_server.store import schema
from pairingd_server.store.location import PostgresUrl, SqliteFile
from pairingd_server.store.records import unavailable

CONNECTIONS = 8
# How long to wait for a free connection, or for another writer.
_WAIT_SECONDS = 20
_POOL = {"pool_size": CONNECTIONS, "max_overflow": 0, "pool_timeout": _WAIT_SECONDS}
# libpq's settings for noticing a server that has vanished. The URL's own take precedence.
_LIBPQ_DEFAULTS: dict[str, Any] = {
    "application_name": "pairingd",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 15_000,
}
_FULL = "its disk is full"
_BUSY = "its database is busy"
_READ_ONLY = "its database is read-only"


class Dialect(ABC):
    engine: Engine

    def queue(self) -> AbstractContextManager[None]:
        """Where a writer waits before it takes a connection."""
        return nullcontext()

    @abstractmethod
    def lock(self, connection: Connection, name: str) -> None:
        """Starts a write, which any other under this name waits for, on every replica."""

    @abstractmethod
    def adopt(self) -> None:
        """Sets the database up, once its version is known to be ours."""

    @abstractmethod
    def has_keys(self, keys: Sequence[bytes]) -> ColumnElement[bool]:
        """The condition that a document's key is one of these."""

    @abstractmethod
    def insert_documents(self, connection: Connection, rows: list[tuple[Any, ...]]) -> None:
        """Inserts rows, whose values are in the order of the table's columns, in bulk."""

    @abstractmethod
    def size(self, connection: Connection) -> int:
        """The bytes that the store takes."""

    @abstractmethod
    def cause(self, error: BaseException) -> str:
        """What a caller may be told of the driver's error."""


class Sqlite(Dialect):
    def __init__(self, location: SqliteFile) -> None:
        self._path = location.path
        self._writer = Lock()
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, hide_parameters=True, **_POOL
        )

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self._path.touch(mode=0o600, exist_ok=False)
        connection = sqlite3.connect(
            self._path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = FULL")
        # A read-only container has no folder for temporary files.
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute(f"PRAGMA journal_size_limit = {64 << 20}")
        return connection

    @contextmanager
    def queue(self) -> Iterator[None]:
        # SQLite's own wait for its one writer polls, which can starve a waiter.
        if not self._writer.acquire(timeout=_WAIT_SECONDS):
            raise unavailable(_BUSY)
        try:
            yield
        finally:
            self._writer.release()

    def lock(self, connection: Connection, name: str) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def adopt(self) -> None:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def has_keys(self, keys: Sequence[bytes]) -> ColumnElement[bool]:
        return schema.documents.c.key.in_(keys)

    def insert_documents(self, connection: Connection, rows: list[tuple[Any, ...]]) -> None:
        connection.exec_driver_sql(str(schema.documents.insert().compile(self.engine)), rows)

    def size(self, connection: Connection) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(connection.exec_driver_sql(query).scalar_one())

    def cause(self, error: BaseException) -> str:
        return {
            sqlite3.SQLITE_FULL: _FULL,
            sqlite3.SQLITE_IOERR: "its disk is full, or failing",
            sqlite3.SQLITE_BUSY: _BUSY,
            sqlite3.SQLITE_READONLY: _READ_ONLY,
            sqlite3.SQLITE_NOTADB: "its file is not a SQLite database",
            sqlite3.SQLITE_CORRUPT: "its file is damaged",
        }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "its file cannot be used")


class Postgres(Dialect):
    def __init__(self, location: PostgresUrl) -> None:
        self._url = location.url
        self.engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            # A writer must see what was committed while it waited for its lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            hide_parameters=True,
            **_POOL,
        )

    def _connect(self) -> Any:
        import psycopg

        try:
            settings: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(self._url)
        except psycopg.Error:  # Its message quotes the URL.
            raise unavailable("its URL is malformed", "libpq cannot read --store") from None
        connection = psycopg.connect(**_LIBPQ_DEFAULTS | settings)
        # Pages are read in the primary key's order. Without statistics on a new index, the planner
        # might sort all of the rest of it for each page.
        connection.execute("SET enable_sort = off")
        connection.execute(f"SET lock_timeout = '{_WAIT_SECONDS}s'")
        # A replica that vanishes in mid-write must not hold its tenant's lock for ever.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{_WAIT_SECONDS}s'")
        connection.commit()
        return connection

    def lock(self, connection: Connection, name: str) -> None:
        query = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
        connection.execute(query, {"name": f"pairingd {name}"})

    def adopt(self) -> None:
        """PostgreSQL needs nothing but its tables."""

    def has_keys(self, keys: Sequence[bytes]) -> ColumnElement[bool]:
        from sqlalchemy.dialects.postgresql import ARRAY

        key = schema.documents.c.key
        return key == any_(bindparam("keys", list(keys), ARRAY(key.type)))

    def insert_documents(self, connection: Connection, rows: list[tuple[Any, ...]]) -> None:
        driver: Any = connection.connection.driver_connection
        statement = f"COPY {schema.documents.name} FROM STDIN (FORMAT BINARY)"
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types(["int8", "int8", "bytea", "int4", "bytea", "bytea", "bytea"])
            for row in rows:
                copy.write_row(row)

    def size(self, connection: Connection) -> int:
        sizes = " + ".join(f"pg_total_relation_size('{name}')" for name in schema.metadata.tables)
        return int(connection.exec_driver_sql(f"SELECT {sizes}").scalar_one())

    def cause(self, error: BaseException) -> str:
        return {
            "53100": _FULL,
            "55P03": _BUSY,
            "25006": _READ_ONLY,
            "42501": "its database user lacks a privilege",
        }.get(getattr(error, "sqlstate", None) or "", "its database cannot be reached, or failed")
