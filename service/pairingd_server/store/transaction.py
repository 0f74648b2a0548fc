"""What a step is given."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ClauseElement,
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

from pairingd_server.store import plain, schema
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

    def run(self, statement: ClauseElement, parameters: Mapping[str, Any]) -> list[Any]:
        """A quicker `execute`, for the statements that `plain` describes. Its rows are tuples."""
        compiled = plain.compiled(statement, self.connection.dialect, tuple(parameters))
        return plain.run(self.connection, compiled.text, compiled.values(parameters))

    def look_up(
        self, query: ClauseElement, column: Column[Any], values: Sequence[Any]
    ) -> list[Any]:
        """Runs a query with no condition likewise, on the rows whose column has such a value."""
        text, found = plain.compiled(query, self.connection.dialect).text, []
        for start in range(0, len(values), _VALUES_AT_ONCE):
            among, parameters = self.dialect.among_as_text(values[start : start + _VALUES_AT_ONCE])
            whole = f'{text} WHERE "{column.name}" {among}'
            found += plain.run(self.connection, whole, parameters)
        return found

    def insert(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        """Inserts in bulk. Values are in the columns' order, without an id that counts itself."""
        if rows:
            names = [each.name for each in table.c if each is not table.autoincrement_column]
            self.dialect.insert(self.connection, table, names, rows)

    def insert_one(self, table: Table, values: Mapping[str, Any]) -> int:
        """Inserts a row, and gives the id that it got."""
        key = self.execute(plain.insertion(table), values).inserted_primary_key
        assert key
        return int(key[0])

    def among(self, column: Column[Any], values: Sequence[Any]) -> Iterator[ColumnElement[bool]]:
        """Conditions that together say that a column has one of these values."""
        for start in range(0, len(values), _VALUES_AT_ONCE):
            yield self.dialect.among(column, values[start : start + _VALUES_AT_ONCE])

    def room(self) -> int:
        """What is left of the quota. It is negative if the quota has been lowered."""
        [used] = self.run(_USED, {"tenant": self.tenant})
        return self.quota - sum(int(each or 0) for each in used)
