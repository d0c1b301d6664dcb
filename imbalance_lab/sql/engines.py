"""What differs between engines: running a query, and looking a table up safely."""

import re
import sys
from abc import ABC, abstractmethod
from contextlib import closing
from typing import Any, ClassVar

from .writing import Source, double, quoted

Path = tuple[str, ...]
# A table's real path, and each column's kind: "number", "decimal" or "other".
Found = tuple[Path, dict[str, str]]

_DUCKDB_NUMBER = re.compile(r"\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\([\d, ]+\)")


class Engine(ABC):
    """A caller's connection. It is only read from, and never closed."""

    dialect: ClassVar[str]

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    @abstractmethod
    def fetch(self, query: str) -> list[Any]:
        """Run a query to its end and return every row."""

    @abstractmethod
    def look_up(self, path: Path) -> Found | None:
        """Find a table without a query that could spoil a transaction."""

    def is_rankable(self, source: Source) -> str:
        """Return a condition that holds where a number is finite."""
        # NaN sorts above every number.
        score = f"CAST({source.sql_score} AS {double(self.dialect)})"
        return f"abs({score}) <= {sys.float_info.max!r}"


class SQLite(Engine):
    dialect = "sqlite"

    def fetch(self, query: str, *parameters: str) -> list[Any]:
        with closing(self.connection.cursor()) as cursor:
            cursor.row_factory = None  # the connection may have its own
            return list(cursor.execute(query, parameters))

    def look_up(self, path: Path) -> Found | None:
        attached = [row[1] for row in self.fetch("PRAGMA database_list")]
        # With its schema named, a table cannot be hidden by a step of our query.
        for schema in sorted(attached, key=lambda name: name != "temp"):
            if [part.lower() for part in path[:-1]] in ([], [schema.lower()]):
                query = "SELECT name, 'number' FROM pragma_table_xinfo(?, ?)"
                if columns := dict(self.fetch(query, path[-1], schema)):
                    return (schema, path[-1]), columns
        return None

    def is_rankable(self, source: Source) -> str:
        # Any column can hold any type, NaN is stored as NULL, and 9e999 is infinity.
        score = source.sql_score
        return f"typeof({score}) IN ('integer', 'real') AND abs({score} + 0.0) < 9e999"


class DuckDB(Engine):
    dialect = "duckdb"

    def fetch(self, query: str, *parameters: str) -> list[Any]:
        # Not a cursor: that is a new connection, blind to temporary tables.
        return list(self.connection.execute(query, parameters).fetchall())

    def look_up(self, path: Path) -> Found | None:
        # The catalogue only: to DuckDB, an unknown name may be a file or a URL.
        query = """
            SELECT database_name, schema_name, column_name, data_type,
                in_search_path(database_name, schema_name)
            FROM duckdb_columns() WHERE lower(table_name) = lower(?)
            ORDER BY database_name = 'temp' DESC,
                database_name = current_database() DESC,
                schema_name = current_schema() DESC, column_index
        """
        asked = [part.lower() for part in path[:-1]]
        tables: dict[Path, dict[str, str]] = {}
        for database, schema, name, kind, is_near in self.fetch(query, path[-1]):
            place = [database.lower(), schema.lower()]
            spellings = [place, place[1:]]
            if is_near or schema == "main":
                spellings.append(place[:1])
            if asked in spellings or (is_near and not asked):
                columns = tables.setdefault((database, schema, path[-1]), {})
                columns[name] = "number" if _DUCKDB_NUMBER.fullmatch(kind) else "other"
        return next(iter(tables.items()), None)


class PostgreSQL(Engine):
    dialect = "postgres"

    def fetch(self, query: str, *parameters: str) -> list[Any]:
        from psycopg import Cursor
        from psycopg.rows import tuple_row

        # A savepoint, or a transaction if none is open: either way it is undone.
        with (
            self.connection.transaction(force_rollback=True),
            Cursor(self.connection, row_factory=tuple_row) as cursor,
        ):
            # The first is how our values are quoted, and JIT costs more than it saves.
            cursor.execute(
                "SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off"
            )
            return list(
                cursor.execute(query, parameters or None, prepare=False).fetchall()
            )

    def look_up(self, path: Path) -> Found | None:
        query = """
            SELECT attname, CASE
                WHEN base = ANY ('{int2,int4,int8,float4,float8}'::regtype[])
                THEN 'number'
                WHEN base = 'numeric'::regtype THEN 'decimal' ELSE 'other' END
            FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid,
                COALESCE(NULLIF(typbasetype, 0), atttypid) AS base
            WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped
            ORDER BY attnum
        """
        if len(path) > 2 and path[:-2] != (self.connection.info.dbname,):
            return None
        for spelling in (path, tuple(part.lower() for part in path)):
            if columns := dict(self.fetch(query, quoted(self.dialect, *spelling))):
                return spelling, columns
        return None


class Spark(Engine):
    dialect = "spark"

    def fetch(self, query: str) -> list[Any]:
        return [tuple(row) for row in self.connection.sql(query).collect()]

    def look_up(self, path: Path) -> Found | None:
        from pyspark.errors import AnalysisException
        from pyspark.sql.types import NumericType

        try:
            fields = self.connection.table(quoted(self.dialect, *path)).schema
        except AnalysisException:
            return None
        return path, {
            field.name: "number" if isinstance(field.dataType, NumericType) else "other"
            for field in fields
        }


_CONNECTIONS: list[tuple[str, str, type[Engine]]] = [
    ("sqlite3", "Connection", SQLite),
    ("duckdb", "DuckDBPyConnection", DuckDB),
    ("psycopg", "Connection", PostgreSQL),
    ("pyspark.sql", "SparkSession", Spark),
    ("pyspark.sql.connect.session", "SparkSession", Spark),
]


def engine_for(connection: object) -> Engine:
    """Wrap a connection. Whoever has one has already imported its library."""
    for module, name, engine in _CONNECTIONS:
        if isinstance(connection, getattr(sys.modules.get(module), name, ())):
            return engine(connection)
    raise ValueError(
        "connection must be a DuckDB, sqlite3 or psycopg 3 connection, or a "
        f"SparkSession, got {type(connection).__name__}."
    )
