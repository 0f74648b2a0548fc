"""A store in a SQLite file."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Column, ColumnElement, Connection, QueuePool, Table, create_engine

from pairingd_server.store import plain
from pairingd_server.store.dialect import (
    BUSY,
    FULL,
    POOL,
    READ_ONLY,
    WAIT_SECONDS,
    Dialect,
    Purpose,
)
from pairingd_server.store.errors import (
    CorruptFileError,
    DiskFullError,
    StoreError,
    UnavailableError,
)
from pairingd_server.store.location import SqliteFile

# Even a removal is written to the -wal file first, so a file of this size is kept to make room.
# It is twice what SQLite lets the -wal file hold before it copies that into the database.
_RESERVE_BYTES = 8 << 20
_LEAST_RESERVE_BYTES = 128 << 10
# With less free than this, the -wal file is emptied after every write.
_TIGHT_BYTES = 64 << 20
_SHM_BYTES = 32 << 10
_VACUUM_PAGES = 16
# How long emptying the -wal file waits for readers, while other writers wait for it.
_CHECKPOINT_MILLISECONDS = 250


class Sqlite(Dialect):
    def __init__(self, location: SqliteFile) -> None:
        # SQLite follows links before it names its other files.
        self._path = location.path.resolve()
        self._log = Path(f"{self._path}-wal")
        self._reserve = Path(f"{self._path}-reserve")
        self._identity: tuple[int, int] | None = None
        self._log_identity: tuple[int, int] | None = None
        self._lost: str | None = None
        # The last process may have been killed between a removal and its checkpoint.
        self._log_holds_erased = True
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, hide_parameters=True, **POOL
        )

    def _connect(self) -> sqlite3.Connection:
        if self._identity is None:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self._path.touch(mode=0o600, exist_ok=False)
            self._identity = _identity(self._path)
        self._check_files()
        try:
            return self._open()
        except sqlite3.Error as error:
            if not isinstance(self.explain(error, ""), DiskFullError):
                raise
        # Even a reader makes the -shm file.
        self._release_reserve(_SHM_BYTES)
        return self._open()

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw",
            WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        # Damaged text must reach its checksum.
        connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            connection.execute("PRAGMA synchronous = FULL")
        except sqlite3.Error:
            connection.close()
            raise
        # A read-only container has no folder for temporary files.
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute(f"PRAGMA journal_size_limit = {64 << 20}")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def _check_files(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and all of that would be lost."""
        if _identity(self._path) != self._identity:
            self._lost = "its file"
        elif self._log_identity and _identity(self._log) != self._log_identity:
            self._lost = "its -wal file"
        if self._lost:
            raise UnavailableError(
                f"{self._lost} was deleted or replaced under the service, which must be restarted"
            )

    def begin(self, connection: Connection, purpose: Purpose, lock: str) -> None:
        self._check_files()
        connection.exec_driver_sql("BEGIN" if purpose is Purpose.READ else "BEGIN IMMEDIATE")
        if purpose is Purpose.GROW:
            self._fill_reserve()

    def commit(self, connection: Connection, purpose: Purpose) -> None:
        # New pages go first to the -wal file and then to the database. Were there room only for
        # the first, that file could never be emptied.
        if purpose is Purpose.GROW and 2 * self._unwritten(connection) > self._free():
            raise DiskFullError(FULL)
        connection.commit()
        # SQLite itself deletes that file only when the last connection closes, and ours stay open.
        self._log_identity = self._log_identity or _identity(self._log)
        self._check_files()

    def stopper(self, connection: Connection) -> AbstractContextManager[Callable[[], None]]:
        return nullcontext(_driver(connection).interrupt)

    def adopt(self, connection: Connection) -> None:
        if not self._path.stat().st_size:
            connection.exec_driver_sql("PRAGMA auto_vacuum = INCREMENTAL")
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def tidy(self, connection: Connection, erased: bool) -> None:
        self._log_holds_erased |= erased
        driver = _driver(connection)
        # The write is durable whatever happens here, and the next call tries again.
        with suppress(sqlite3.Error, OSError, DiskFullError), _impatient(driver):
            driver.execute("PRAGMA secure_delete = ON")
            is_tight = self._free() < _TIGHT_BYTES
            if (self._log_holds_erased or is_tight) and self._empty_log(driver):
                self._log_holds_erased = False
                if is_tight and erased:
                    self._give_back_free_pages(driver)
                    self._fill_reserve()

    def recover(self, connection: Connection, purpose: Purpose, error: StoreError) -> bool:
        driver = _driver(connection)
        with suppress(sqlite3.Error, OSError):
            if isinstance(error, CorruptFileError) and purpose is not Purpose.READ:
                # A row cannot be deleted while it differs from its copy in a b-tree index.
                driver.execute("REINDEX")
                return True
            if isinstance(error, DiskFullError):
                if purpose is Purpose.FREE:
                    self._release_reserve(_RESERVE_BYTES)
                    # Zeroing a page needs as much room in the -wal file. `tidy` drops it instead.
                    driver.execute("PRAGMA secure_delete = FAST")
                with suppress(sqlite3.Error), _impatient(driver):
                    self._empty_log(driver)
                return purpose is Purpose.FREE
        return False

    def _empty_log(self, driver: sqlite3.Connection) -> bool:
        is_busy, *_ = driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not is_busy

    def _give_back_free_pages(self, driver: sqlite3.Connection) -> None:
        """A few at a time, since each page that moves goes through the -wal file."""
        [[free_pages]] = driver.execute("PRAGMA freelist_count")
        [[can_shrink]] = driver.execute("PRAGMA auto_vacuum")
        while can_shrink and free_pages > 0 and self._empty_log(driver):
            pages = max(_VACUUM_PAGES, self._free() >> 15)
            driver.executescript(f"PRAGMA incremental_vacuum({pages})")
            free_pages -= pages
        self._empty_log(driver)

    def _release_reserve(self, size: int) -> None:
        with suppress(FileNotFoundError):
            os.truncate(self._reserve, max(0, self._reserve.stat().st_size - size))

    def _fill_reserve(self) -> None:
        """On a small disk, it takes no more than a quarter of what is left."""
        with suppress(FileNotFoundError):
            if self._reserve.stat().st_size >= _RESERVE_BYTES:
                return
        file = os.open(self._reserve, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            held = os.fstat(file).st_size
            wanted = min(_RESERVE_BYTES, max(_LEAST_RESERVE_BYTES, (held + self._free()) // 4))
            if wanted > held:
                os.posix_fallocate(file, 0, wanted)
        except OSError as error:
            if os.fstat(file).st_size < _LEAST_RESERVE_BYTES:
                raise DiskFullError(FULL, str(error)) from None
        finally:
            os.close(file)

    def _free(self) -> int:
        return shutil.disk_usage(self._path.parent).free

    def _unwritten(self, connection: Connection) -> int:
        self._check_files()
        return self.size(connection) - self._path.stat().st_size

    def among(self, column: Column[Any], values: Sequence[Any]) -> ColumnElement[bool]:
        return column.in_(values)

    def among_as_text(self, values: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        return f"IN ({','.join('?' * len(values))})", values

    def insert(
        self, connection: Connection, table: Table, names: list[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        statement = plain.compiled(plain.insertion(table), self.engine.dialect, tuple(names))
        _driver(connection).executemany(statement.text, rows)

    def size(self, connection: Connection) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(plain.run(connection, query, ())[0][0])

    def explain(self, error: BaseException, detail: str) -> StoreError:
        kind, cause = {
            sqlite3.SQLITE_FULL: (DiskFullError, FULL),
            sqlite3.SQLITE_IOERR: (DiskFullError, "its disk is full, or failing"),
            sqlite3.SQLITE_BUSY: (UnavailableError, BUSY),
            sqlite3.SQLITE_READONLY: (UnavailableError, READ_ONLY),
            sqlite3.SQLITE_NOTADB: (UnavailableError, "its file is not a SQLite database"),
            sqlite3.SQLITE_CORRUPT: (CorruptFileError, "its file is damaged"),
        }.get(
            getattr(error, "sqlite_errorcode", 0) & 0xFF,
            (UnavailableError, "its file cannot be used"),
        )
        return kind(cause, detail)


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _impatient(driver: sqlite3.Connection) -> Iterator[None]:
    driver.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
    try:
        yield
    finally:
        driver.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")
