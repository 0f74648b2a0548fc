"""All that differs between SQLite and PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Engine, Table

from pairingd_server.store.errors import StoreError

# How long to wait for a free connection, or for another replica's writer.
WAIT_SECONDS = 20
POOL = {"pool_size": 8, "max_overflow": 0, "pool_timeout": WAIT_SECONDS}

FULL = "its disk is full"
BUSY = "its database is busy"
READ_ONLY = "its database is read-only"


class Purpose(Enum):
    READ = auto()
    GROW = auto()
    FREE = auto()
    """A write that removes, and so must work on a full disk."""


class Dialect(ABC):
    """Its engine begins no transaction by itself."""

    engine: Engine

    @abstractmethod
    def begin(self, connection: Connection, purpose: Purpose, lock: str) -> None:
        """A read sees one snapshot. A write waits for any other with its `lock`, on any replica."""

    @abstractmethod
    def commit(self, connection: Connection, purpose: Purpose) -> None:
        """When this returns, what was written is durable."""

    @abstractmethod
    def stopper(self, connection: Connection) -> AbstractContextManager[Callable[[], None]]:
        """Gives a function by which another thread makes the connection's statement fail."""

    @abstractmethod
    def adopt(self, connection: Connection) -> None:
        """Sets the database up, once its version is known to be ours."""

    @abstractmethod
    def tidy(self, connection: Connection, erased: bool) -> None:
        """Follows a commit. `erased` says that it deleted something."""

    @abstractmethod
    def recover(self, connection: Connection, purpose: Purpose, error: StoreError) -> bool:
        """Deals with a failure. Says whether the transaction is worth another try."""

    @abstractmethod
    def among(self, column: Column[Any], values: Sequence[Any]) -> ColumnElement[bool]:
        """The condition that a column has one of these values."""

    @abstractmethod
    def among_as_text(self, values: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        """The same for the driver: what follows the column's name, and its parameters."""

    @abstractmethod
    def insert(
        self, connection: Connection, table: Table, names: list[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Inserts rows in bulk."""

    @abstractmethod
    def size(self, connection: Connection) -> int:
        """The bytes that the store takes."""

    @abstractmethod
    def explain(self, error: BaseException, detail: str) -> StoreError:
        """What a caller may be told of the driver's error."""
