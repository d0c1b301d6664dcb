"""What differs between SQL engines: the catalogue, and what a bad score looks like."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import duckdb


def quote(name: str) -> str:
    """Write a name so that SQL reads it as a name, whatever it contains."""
    return '"' + name.replace('"', '""') + '"'


class Engine(ABC):
    """A caller's connection. It is only read from, and never closed."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    @abstractmethod
    def fetch(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run a query to its end and return every row."""

    @abstractmethod
    def column_types(self, table: str) -> dict[str, str]:
        """Look a table up without a query that could fail; empty if there is none."""

    @abstractmethod
    def is_rankable(self, column: str, declared_type: str) -> str:
        """Return a SQL condition that holds where the value is a finite number."""


class SQLite(Engine):
    def fetch(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with closing(self.connection.cursor()) as cursor:
            cursor.row_factory = None  # the connection may have its own
            return list(cursor.execute(query, parameters))

    def column_types(self, table: str) -> dict[str, str]:
        return dict(self.fetch("SELECT name, type FROM pragma_table_xinfo(?)", [table]))

    def is_rankable(self, column: str, declared_type: str) -> str:
        # Any column can hold any type, NaN is stored as NULL, and 9e999 is infinity.
        return f"typeof({column}) IN ('integer', 'real') AND abs({column}) < 9e999"


class DuckDB(Engine):
    def fetch(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        # Not a cursor: that is a new connection, blind to temporary tables.
        return list(self.connection.execute(query, parameters).fetchall())

    def column_types(self, table: str) -> dict[str, str]:
        # A temporary table hides a stored one of the same name.
        query = """
            SELECT column_name,
                   IF(numeric_precision IS NOT NULL OR data_type LIKE 'U%INT%'
                      AND data_type NOT LIKE '%]' OR data_type = 'BOOLEAN',
                      'number', data_type)
            FROM duckdb_columns()
            WHERE lower(table_name) = lower(?)
              AND in_search_path(database_name, schema_name)
            QUALIFY rank() OVER (ORDER BY database_name = 'temp' DESC, table_oid) = 1
        """
        return dict(self.fetch(query, [table]))

    def is_rankable(self, column: str, declared_type: str) -> str:
        if declared_type != "number":
            return "FALSE"
        return f"isfinite(CAST({column} AS DOUBLE))"


def engine_for(connection: object) -> Engine:
    """Wrap a connection of a supported kind."""
    if isinstance(connection, sqlite3.Connection):
        return SQLite(connection)
    if isinstance(connection, duckdb.DuckDBPyConnection):
        return DuckDB(connection)
    raise ValueError(
        "connection must come from duckdb.connect() or sqlite3.connect(), "
        f"got {type(connection).__name__}."
    )
