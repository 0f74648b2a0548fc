"""What a step is given."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    CursorResult,
    Executable,
    Table,
    bindparam,
    func,
    select,
)

from pairingd_server.store import schema
from pairingd_server.store.dialect import Dialect

# SQLite before 3.32 takes at most 999 values in a statement.
_VALUES_AT_ONCE = 900
_USED = select(
    *(
        select(func.sum(table.c.bytes))
        .where(table.c.tenant == bindparam("tenant"))
        .scalar_subquery()
        for table in schema.HOLDERS.values()
    )
)


class Transaction:
    """One tenant's read of a snapshot, or its one write at a time."""

    def __init__(self, dialect: Dialect, connection: Connection, tenant: str, quota: int) -> None:
        self.dialect = dialect
        self.connection = connection
        self.tenant = tenant
        self.quota = quota
        """The bytes that the tenant may store."""
        self.erased = False
        """A write that deletes rows sets this, so that no copy of them stays in SQLite's log."""

    def execute(
        self,
        statement: Executable,
        parameters: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    ) -> "CursorResult[*tuple[Any, ...]]":
        return self.connection.execute(statement, parameters)

    def insert(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        """Inserts in bulk. Values are in the columns' order, without an id that counts itself."""
        if rows:
            names = [each.name for each in table.c if each is not table.autoincrement_column]
            self.dialect.insert(self.connection, table, names, rows)

    def insert_one(self, table: Table, values: Mapping[str, Any]) -> int:
        """Inserts a row, and gives the id that it got."""
        key = self.execute(table.insert(), values).inserted_primary_key
        assert key
        return int(key[0])

    def among(self, column: Column[Any], values: Sequence[Any]) -> Iterator[ColumnElement[bool]]:
        """Conditions that together say that a column has one of these values."""
        for start in range(0, len(values), _VALUES_AT_ONCE):
            yield self.dialect.among(column, values[start : start + _VALUES_AT_ONCE])

    def room(self) -> int:
        """What is left of the quota. It is negative if the quota has been lowered."""
        used = self.execute(_USED, {"tenant": self.tenant}).one()
        return self.quota - sum(int(each or 0) for each in used)
