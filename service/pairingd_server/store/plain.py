"""Statements that are compiled once, and then go straight to the driver.

SQLAlchemy's own execution costs several times what SQLite's does. This way converts no value, so
it suits numbers, text and bytes, and a statement that is a constant.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Connection, Dialect, Insert, Table
from sqlalchemy.sql.compiler import SQLCompiler


class Plain(NamedTuple):
    text: str
    constants: Mapping[str, Any]
    order: Sequence[str] | None
    """Of the parameters, where the driver does not name them."""

    def values(self, parameters: Mapping[str, Any]) -> Any:
        named = {**self.constants, **parameters}
        return named if self.order is None else [named[name] for name in self.order]


@lru_cache(maxsize=256)
def compiled(statement: ClauseElement, dialect: Dialect, names: tuple[str, ...] = ()) -> Plain:
    """`names` are those of the parameters, which choose the columns of an insert or an update."""
    result = statement.compile(dialect=dialect, column_keys=list(names))
    assert isinstance(result, SQLCompiler)
    return Plain(result.string, result.params, result.positiontup)


@cache
def insertion(table: Table) -> Insert:
    return table.insert()


def run(connection: Connection, text: str, values: Any) -> list[Any]:
    """The rows, as tuples."""
    cursor = connection.connection.cursor()
    try:
        cursor.execute(text, values)
        return list(cursor.fetchall()) if cursor.description else []
    finally:
        cursor.close()
