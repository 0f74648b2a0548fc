"""Transactions on a database whose schema is known to be this release's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection, exc, inspect

from pairingd_server.store import schema
from pairingd_server.store.dialects import Dialect, Postgres, Sqlite
from pairingd_server.store.location import PostgresUrl, SqliteFile
from pairingd_server.store.records import unavailable

# Alembic keeps its state in a global.
_MIGRATING = Lock()


class Database:
    """It connects when it is first used, and again after any failure. Threads may share it."""

    def __init__(self, location: SqliteFile | PostgresUrl) -> None:
        self.dialect: Dialect = (
            Sqlite(location) if isinstance(location, SqliteFile) else Postgres(location)
        )
        self._migrated = False

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Each statement sees what was committed before it began."""
        with self._usable(), self.dialect.engine.connect() as connection:
            _version(connection)
            yield connection

    @contextmanager
    def writing(self, tenant: str) -> Iterator[Connection]:
        """One transaction, which is durable when this ends. A tenant has one at a time."""
        with self._usable(), self.dialect.queue(), self.dialect.engine.begin() as connection:
            self.dialect.lock(connection, f"tenant {tenant}")
            _version(connection)  # A newer replica may have migrated it since this one started.
            yield connection

    def close(self) -> None:
        self.dialect.engine.dispose()

    @contextmanager
    def _usable(self) -> Iterator[None]:
        engine = self.dialect.engine
        try:
            if not self._migrated:
                self._migrate()
            yield
        except exc.TimeoutError:
            raise unavailable("all of its connections are busy") from None
        except (exc.DBAPIError, engine.dialect.loaded_dbapi.Error, OSError) as error:
            self._migrated = False  # The database that comes back may be a new one.
            cause = getattr(error, "orig", None) or error
            # PostgreSQL's further lines may quote a row.
            detail = str(cause).partition("\n")[0]
            raise unavailable(self.dialect.cause(cause), detail) from None

    def _migrate(self) -> None:
        engine = self.dialect.engine
        with engine.connect() as connection:
            known = inspect(connection).has_table(schema.VERSION_TABLE)
            version = _version(connection) if known else 0
        with _MIGRATING:
            self.dialect.adopt()
            if version < schema.VERSION:
                from alembic import command, config

                with engine.begin() as connection:
                    self.dialect.lock(connection, "schema")
                    settings = config.Config(attributes={"connection": connection})
                    folder = str(Path(__file__).with_name("migrations"))
                    settings.set_main_option("script_location", folder.replace("%", "%%"))
                    command.upgrade(settings, "head")
        self._migrated = True


def _version(connection: Connection) -> int:
    """The schema's version, unless it is one that this release does not know."""
    query = f"SELECT version_num FROM {schema.VERSION_TABLE}"
    version: str = connection.exec_driver_sql(query).scalar() or "0"
    if not version.isdecimal() or int(version) > schema.VERSION:
        raise unavailable(
            f"its schema is at version {version}, and this release knows only up to "
            f"{schema.VERSION}; upgrade pairingd"
        )
    return int(version)
