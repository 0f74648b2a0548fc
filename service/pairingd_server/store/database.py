"""Transactions on a database whose schema is known to be this release's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TypeVar

from sqlalchemy import Connection, exc, inspect

from pairingd_server.store import schema
from pairingd_server.store.attempt import Attempt
from pairingd_server.store.dialect import Dialect, Purpose
from pairingd_server.store.errors import UnavailableError
from pairingd_server.store.location import PostgresUrl, SqliteFile
from pairingd_server.store.transaction import Transaction

# Alembic keeps its state in a global.
_MIGRATING = Lock()
_NO_QUOTA = 1 << 62

_T = TypeVar("_T")


class _OutdatedError(UnavailableError):
    """The connection has died since it was last used, or the schema has gone back."""


class Database:
    """It connects when it is first used, and again after any failure. Threads may share it."""

    def __init__(self, location: SqliteFile | PostgresUrl) -> None:
        self.dialect = _dialect(location)
        self._migrated = False

    def read(
        self, tenant: str, step: Callable[[Transaction], _T], attempt: Attempt | None = None
    ) -> _T:
        """Runs a step on one snapshot."""
        return self._run(Purpose.READ, tenant, _NO_QUOTA, step, attempt or Attempt())

    def write(
        self,
        tenant: str,
        step: Callable[[Transaction], _T],
        attempt: Attempt | None = None,
        *,
        quota: int = _NO_QUOTA,
        frees: bool = False,
    ) -> _T:
        """Runs a step as one transaction, which is durable when this returns."""
        purpose = Purpose.FREE if frees else Purpose.GROW
        return self._run(purpose, tenant, quota, step, attempt or Attempt())

    def tidy(self) -> None:
        """Finishes what a busy reader, or a crash, kept a write from doing after its commit."""
        with self._explained(), self.dialect.engine.connect() as connection:
            self.dialect.tidy(connection, erased=False)

    def close(self) -> None:
        self.dialect.engine.dispose()

    def _run(
        self,
        purpose: Purpose,
        tenant: str,
        quota: int,
        step: Callable[[Transaction], _T],
        attempt: Attempt,
    ) -> _T:
        def transact(connection: Connection) -> _T:
            with self._explained():
                self._migrate(connection, attempt)
                transaction = Transaction(self.dialect, connection, tenant, quota)
                return self._transact(transaction, purpose, step, attempt)

        def connect() -> _T:
            with self._explained(), self.dialect.engine.connect() as connection:
                try:
                    return transact(connection)
                except UnavailableError as error:
                    if connection.invalidated or not self.dialect.recover(
                        connection, purpose, error
                    ):
                        raise
                return transact(connection)

        try:
            return connect()
        except _OutdatedError:
            attempt.check()
            self._migrated = False
            return connect()

    def _transact(
        self,
        transaction: Transaction,
        purpose: Purpose,
        step: Callable[[Transaction], _T],
        attempt: Attempt,
    ) -> _T:
        connection, dialect = transaction.connection, self.dialect
        with self._watched(connection, attempt):
            with _first_use():
                dialect.begin(connection, purpose, f"tenant {transaction.tenant}")
            # A newer replica may have migrated it, or an operator restored an older one.
            if _version(connection) < schema.VERSION:
                raise _OutdatedError("its schema has gone back to an older version")
            attempt.check()
            result = step(transaction)
            # The fence. This write holds its tenant's lock, and its request is still unanswered.
            # So any write that is sent after the answer comes after this one, however long the
            # commit takes.
            attempt.check()
            dialect.commit(connection, purpose)
        if purpose is not Purpose.READ:
            dialect.tidy(connection, transaction.erased or purpose is Purpose.FREE)
        return result

    @contextmanager
    def _watched(self, connection: Connection, attempt: Attempt) -> Iterator[None]:
        """Leaves no transaction open. Even the rollback may need to be interrupted."""
        with self.dialect.stopper(connection) as stop, attempt.stopped_by(stop):
            try:
                yield
            finally:
                self._roll_back(connection)

    def _roll_back(self, connection: Connection) -> None:
        """SQLAlchemy does not know of a transaction in which only the driver has been used."""
        connection.rollback()
        if not connection.invalidated:
            try:
                connection.connection.rollback()
            except self.dialect.engine.dialect.loaded_dbapi.Error:
                connection.invalidate()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError:
            raise UnavailableError("all of its connections are busy") from None
        except (exc.DBAPIError, self.dialect.engine.dialect.loaded_dbapi.Error, OSError) as error:
            self._migrated = False  # The database that comes back may be a new one.
            cause = getattr(error, "orig", None) or error
            # PostgreSQL's further lines may quote a row.
            raise self.dialect.explain(cause, str(cause).partition("\n")[0]) from None

    def _migrate(self, connection: Connection, attempt: Attempt) -> None:
        if self._migrated:
            return
        with self._watched(connection, attempt), _first_use():
            known = inspect(connection).has_table(schema.VERSION_TABLE)
            version = _version(connection) if known else 0
        # This is not watched: a large store takes longer than any request waits.
        with _MIGRATING:
            self.dialect.adopt(connection)
            if version < schema.VERSION:
                self._upgrade(connection)
        self._migrated = True

    def _upgrade(self, connection: Connection) -> None:
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        folder = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", folder.replace("%", "%%"))
        try:
            self.dialect.begin(connection, Purpose.GROW, "schema")
            command.upgrade(settings, "head")
            self.dialect.commit(connection, Purpose.GROW)
        finally:
            connection.rollback()
        self.dialect.tidy(connection, erased=True)


def _dialect(location: SqliteFile | PostgresUrl) -> Dialect:
    if isinstance(location, SqliteFile):
        from pairingd_server.store.sqlite import Sqlite

        return Sqlite(location)
    from pairingd_server.store.postgres import Postgres

    return Postgres(location)


@contextmanager
def _first_use() -> Iterator[None]:
    try:
        yield
    except exc.DBAPIError as error:
        if error.connection_invalidated:
            raise _OutdatedError("its database closed the connection") from None
        raise


def _version(connection: Connection) -> int:
    """The schema's version, unless it is one that this release does not know."""
    query = f"SELECT version_num FROM {schema.VERSION_TABLE}"
    version: str = connection.exec_driver_sql(query).scalar() or "0"
    if not version.isdecimal() or int(version) > schema.VERSION:
        raise UnavailableError(
            f"its schema is at version {version}, and this release knows only up to "
            f"{schema.VERSION}; upgrade pairingd"
        )
    return int(version)
