"""Check a table inside its database, and choose how to write the query for it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..validation.labels import choose_positive
from .engines import Engine, engine_for
from .writing import Source, bucket_of, literal

Table = str | Sequence[str]

_BUCKETS = 64
_WORTH_A_SHORTCUT = 100_000  # rows
# With more positives than this, sorting every row is quicker than placing it.
_RARE_ENOUGH, _MOST_LEVELS = 0.1, 5_000_000
_PROBE = 20_000


def _column(wanted: str, columns: dict[str, str], table: Table) -> str:
    matches = [name for name in columns if name.lower() == str(wanted).lower()]
    if wanted not in columns and len(matches) != 1:
        raise ValueError(
            f"Table {table!r} has no column {wanted!r}. "
            f"Its columns are {list(columns)}."
        )
    return wanted if wanted in columns else matches[0]


def _class_sizes(
    engine: Engine, source: Source, is_number: bool, table: Table
) -> dict[Hashable, int]:
    """Count each label's rows, checking every row in the same scan."""
    rankable = engine.is_rankable(source) if is_number else "1 = 0"
    groups = engine.fetch(source.query("check", rankable=rankable))
    if not groups:
        raise ValueError(f"Table {table!r} is empty.")
    if missing := sum(n for value, n, _ in groups if value is None or value != value):
        raise ValueError(
            f"Column {source.label!r} has missing labels (NULL or NaN) in {missing:,} "
            "of its rows. Filter them out in a view."
        )
    if any(isinstance(value, bytes | bytearray | memoryview) for value, _, _ in groups):
        raise ValueError(
            f"Column {source.label!r} holds binary values (BLOB). Cast them to text or "
            "numbers in a view."
        )
    if bad := sum(rows - good for _, rows, good in groups):
        raise ValueError(
            f"Column {source.score!r} cannot be ranked in {bad:,} of its rows (NULL, "
            "NaN, infinite or text). Filter them out, or cast them to numbers, "
            "in a view."
        )
    return {label: rows for label, rows, _ in groups}


@dataclass(frozen=True)
class Plan:
    """A checked table, and what is known of it."""

    engine: Engine
    source: Source
    positive: Hashable
    positives: int
    rows: int
    score_kind: str

    @classmethod
    def of(
        cls,
        connection: object,
        table: Table,
        label: str,
        score: str,
        by: Sequence[str],
        pos_label: Hashable | None,
    ) -> "Plan":
        engine = engine_for(connection)
        paths = (
            [(table,), tuple(table.split("."))]
            if isinstance(table, str)
            else [tuple(table)]
        )
        usable = (
            path for path in dict.fromkeys(paths) if 0 < len(path) <= 3 and all(path)
        )
        found = next(filter(None, map(engine.look_up, usable)), None)
        if found is None:
            raise ValueError(f"The database has no table or view named {table!r}.")
        path, columns = found
        label, score, *by = (
            _column(name, columns, table) for name in (label, score, *by)
        )
        source = Source(engine.dialect, path, label, score, tuple(by))
        sizes = _class_sizes(engine, source, columns[score] != "other", table)
        positive = choose_positive(list(sizes), pos_label, f"Column {label!r}")
        return cls(
            engine,
            source,
            positive,
            sizes[positive],
            sum(sizes.values()),
            columns[score],
        )

    def _seldom_tied(self) -> bool:
        """Guess from a large table's first rows. Only the speed depends on it."""
        if self.rows < _WORTH_A_SHORTCUT:
            return False
        [(distinct,)] = self.engine.fetch(
            f"SELECT COUNT(DISTINCT score) FROM (SELECT {self.source.sql_score} AS "
            f"score FROM {self.source.sql_table} AS t LIMIT {_PROBE}) AS first_rows"
        )
        return bool(distinct > 0.9 * _PROBE)

    def _edges(self, which: Literal["ALL", "DISTINCT"]) -> list[float]:
        """Find the scores that share Spark's rows, or distinct scores, out evenly."""
        shares = ", ".join(str(n / _BUCKETS) for n in range(1, _BUCKETS))
        [(edges,)] = self.engine.fetch(
            f"SELECT percentile_approx(CAST(score AS DOUBLE), array({shares}), 200) "
            f"FROM (SELECT {which} {self.source.sql_score} AS score "
            f"FROM {self.source.sql_table} AS t)"
        )
        return sorted(set(edges))

    def _route(self, may_skip_grouping: bool) -> dict[str, Any]:
        """Choose the steps. Grouping by score pays only where scores repeat."""
        dialect = self.source.dialect
        skips = may_skip_grouping and self._seldom_tied()
        if dialect == "spark":
            # Edges that coincide show a pile of ties that the first rows did not.
            if skips and len(edges := self._edges("ALL")) == _BUCKETS - 1:
                return {"bucket": bucket_of(edges), "ungrouped": True}
            return {"bucket": bucket_of(self._edges("DISTINCT"))}
        if (
            skips
            and dialect != "sqlite"
            and self.score_kind != "decimal"  # PostgreSQL searches those one by one
            and self.positives <= min(self.rows * _RARE_ENOUGH, _MOST_LEVELS)
        ):
            return {"shortcut": f"placed_{dialect}.sql"}
        return {"ungrouped": skips}

    def query(self, name: str) -> str:
        """Write the query for the area ("auc") or for the curve ("roc")."""
        positive = literal(self.source.dialect, self.positive)
        return self.source.query(name, positive=positive, **self._route(name == "auc"))
