"""Fill the `.sql` files in. SQLGlot writes every name and value for its dialect."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader
from sqlglot import exp

DIALECTS = ("duckdb", "postgres", "spark", "sqlite")

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    trim_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)


def _written(node: Any, dialect: str) -> str:
    text: str = node.sql(dialect)
    if dialect == "spark" and "${" in text:
        raise ValueError(f"Spark would expand the ${{...}} in {text}. Rename it.")
    return text


def quoted(dialect: str, *parts: str) -> str:
    """Write a name, or a dotted path of names, so that it stays one."""
    return ".".join(_written(exp.to_identifier(p, quoted=True), dialect) for p in parts)


def literal(dialect: str, value: Hashable) -> str:
    """Write a label as a SQL value."""
    value = value.item() if isinstance(value, np.generic) else value
    is_plain = isinstance(value, int | float | str)
    return _written(exp.convert(value if is_plain else str(value)), dialect)


@cache
def double(dialect: str) -> str:
    return exp.DataType.build("double").sql(dialect)


def bucket_of(edges: Sequence[float], first: int = 0) -> str:
    """Write a binary search of the score among sorted edges."""
    if not edges:
        return str(first)
    half = len(edges) // 2
    below = bucket_of(edges[:half], first)
    above = bucket_of(edges[half + 1 :], first + half + 1)
    return f"IF(score < {edges[half]:.17e}, {below}, {above})"


@dataclass(frozen=True)
class Source:
    """Where the predictions are. Each name is as the database spells it."""

    dialect: str
    table: tuple[str, ...]
    label: str
    score: str
    by: tuple[str, ...] = ()

    @property
    def sql_table(self) -> str:
        return quoted(self.dialect, *self.table)

    @property
    def sql_score(self) -> str:
        return f"t.{quoted(self.dialect, self.score)}"

    def _step(self, name: str) -> str:
        """Name a step of the query. In SQLite it would hide a table of that name."""
        is_taken = self.dialect == "sqlite" and self.table[-1].lower() == name
        return f"{name}_step" if is_taken else name

    def query(self, name: str, bucket: str = "", **values: object) -> str:
        """Return the text of one of the `.sql` files, for these columns."""
        segments = [f"segment_{place + 1}" for place in range(len(self.by))]
        partition = ", ".join([*segments, "bucket"] if bucket else segments)
        return _TEMPLATES.get_template(f"{name}.sql").render(
            table=self.sql_table,
            label=quoted(self.dialect, self.label),
            score=quoted(self.dialect, self.score),
            by=[quoted(self.dialect, column) for column in self.by],
            segments="".join(f"{segment}, " for segment in segments),
            partition=partition and f"PARTITION BY {partition} ",
            bucket=bucket,
            step=self._step,
            double=double(self.dialect),
            **values,
        )
