"""A store in PostgreSQL."""

import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from sqlalchemy import Column, ColumnElement, Connection, Table, any_, create_engine, literal, text
from sqlalchemy.dialects.postgresql import ARRAY

from pairingd_server.store import schema
from pairingd_server.store.dialect import (
    BUSY,
    FULL,
    POOL,
    READ_ONLY,
    WAIT_SECONDS,
    Dialect,
    Purpose,
)
from pairingd_server.store.errors import DiskFullError, StoreError, UnavailableError
from pairingd_server.store.location import PostgresUrl

# libpq's settings for noticing a server that has vanished. The URL's own take precedence.
_LIBPQ_DEFAULTS: dict[str, Any] = {
    "application_name": "pairingd",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 15_000,
}
# A standby lags, so a search there would miss documents that were acknowledged.
_LIBPQ_FIXED: dict[str, Any] = {"target_session_attrs": "primary"}
_SETTINGS = (
    # Pages are read in an index's order. Without statistics on new rows, the planner might sort
    # all the rest of them for each page. Before version 18, that penalty would also set off JIT.
    "SET LOCAL enable_sort = off; SET LOCAL jit = off; "
    f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; "
    # A replica that vanishes in mid-write must not hold its tenant's lock for ever.
    f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_SECONDS}s'"
)
_LOCK = text(
    "SELECT pg_advisory_xact_lock(hashtextextended(:name, 0)), "
    "CASE current_setting('synchronous_commit') "
    "WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
)
_COPY_TYPES = {
    "BIGINT": "int8",
    "INTEGER": "int4",
    "BYTEA": "bytea",
    "VARCHAR": "varchar",
    "BOOLEAN": "bool",
}


class Postgres(Dialect):
    def __init__(self, location: PostgresUrl) -> None:
        self._url = location.url
        self.engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            isolation_level="AUTOCOMMIT",
            use_native_hstore=False,
            hide_parameters=True,
            **POOL,
        )

    def _connect(self) -> Any:
        try:
            settings: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(self._url)
        except psycopg.Error:  # Its message quotes the URL.
            raise UnavailableError("its URL is malformed", "libpq cannot read --store") from None
        return psycopg.connect(**_LIBPQ_DEFAULTS | settings | _LIBPQ_FIXED)

    def begin(self, connection: Connection, purpose: Purpose, lock: str) -> None:
        if purpose is Purpose.READ:
            connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL REPEATABLE READ; {_SETTINGS}")
        else:
            # A writer must see what was committed while it waited for its lock.
            connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SETTINGS}")
            connection.execute(_LOCK, {"name": f"pairingd {lock}"})

    def commit(self, connection: Connection, purpose: Purpose) -> None:
        connection.commit()

    @contextmanager
    def stopper(self, connection: Connection) -> Iterator[Callable[[], None]]:
        # A frozen server would not answer a request to cancel. The descriptor is a copy, since
        # libpq may close its own at any time.
        driver: Any = connection.connection.driver_connection
        with socket.socket(fileno=os.dup(driver.fileno())) as peer:

            def stop() -> None:
                with suppress(OSError):
                    peer.shutdown(socket.SHUT_RDWR)

            yield stop

    def adopt(self, connection: Connection) -> None:
        """PostgreSQL needs nothing but its tables."""

    def tidy(self, connection: Connection, erased: bool) -> None:
        """The server vacuums by itself."""

    def recover(self, connection: Connection, purpose: Purpose, error: StoreError) -> bool:
        return False

    def among(self, column: Column[Any], values: Sequence[Any]) -> ColumnElement[bool]:
        return column == any_(literal(list(values), ARRAY(column.type)))

    def among_as_text(self, values: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        return "= ANY(%b)", [list(values)]

    def insert(
        self, connection: Connection, table: Table, names: list[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        driver: Any = connection.connection.driver_connection
        columns = ", ".join(f'"{name}"' for name in names)
        types = [_COPY_TYPES[table.c[name].type.compile(self.engine.dialect)] for name in names]
        statement = f"COPY {table.name} ({columns}) FROM STDIN (FORMAT BINARY)"
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    def size(self, connection: Connection) -> int:
        sizes = " + ".join(f"pg_total_relation_size('{name}')" for name in schema.metadata.tables)
        return int(connection.exec_driver_sql(f"SELECT {sizes}").scalar_one())

    def explain(self, error: BaseException, detail: str) -> StoreError:
        state = getattr(error, "sqlstate", None) or ""
        if state == "53100":
            return DiskFullError(FULL, detail)
        causes = {"55P03": BUSY, "25006": READ_ONLY, "42501": "its database user lacks a privilege"}
        unreachable = "its primary database cannot be reached, or failed"
        return UnavailableError(causes.get(state, unreachable), detail)
