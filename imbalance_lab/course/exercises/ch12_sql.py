"""Chapter 12."""

import re
import sqlite3
from contextlib import closing
from typing import Any

import numpy as np

from ...metrics.confusion import Confusion
from ...metrics.ranking import average_precision
from .judging import NOT_STARTED, Untouched, Wrong, exercise, expect

_LABELS = np.array([1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0])
_TABLES = (
    np.array(
        [[9, 8, 6, 6, 6, 4, 4, 4, 3, 2, 1, 1], [5, 5, 1, 7, 4, 2, 9, 4, 3, 3, 8, 1]]
    )
    / 10
)


def _row(query: Any, scores: Any, engine: str = "DuckDB") -> Any:
    """Run a query on a scratch table, and return its one row."""
    import duckdb  # slow to import, and only this chapter needs it

    if query is ... or (isinstance(query, str) and query.strip() == "..."):
        raise Untouched(NOT_STARTED)
    if not isinstance(query, str):
        raise Wrong("Pass the text of the query, not its result.")
    db: Any = (
        duckdb.connect(config={"enable_external_access": False})
        if engine == "DuckDB"
        else sqlite3.connect(":memory:")
    )
    with closing(db):
        db.execute("CREATE TABLE predictions (label INTEGER, score DOUBLE)")
        rows = list(zip(_LABELS.tolist(), scores.tolist(), strict=True))
        db.executemany("INSERT INTO predictions VALUES (?, ?)", rows)
        try:
            result = db.execute(query).fetchall()
        except (duckdb.Error, sqlite3.Error) as error:
            raise Wrong(
                f"With only the table `predictions` present, {engine} says: {error}"
            ) from error
    if len(result) != 1:
        raise Wrong(f"The query should return one row, but gave {len(result)}.")
    return result[0]


@exercise
def counts_query(answer: Any) -> None:
    for scores in _TABLES:
        right, strict = (
            Confusion.of(_LABELS == 1, flagged)
            for flagged in (scores >= 0.4, scores > 0.4)
        )
        expect(
            _row(answer, scores),
            (right.tp, right.fp),
            "On twelve other rows",
            {
                "A row exactly at the threshold is flagged.": (strict.tp, strict.fp),
                "Put the true positives first.": (right.fp, right.tp),
                "Count only the flagged rows.": (_LABELS.sum(), (_LABELS == 0).sum()),
            },
        )


@exercise
def precision_query(answer: Any) -> None:
    for scores in _TABLES:
        counts = Confusion.of(_LABELS == 1, scores >= 0.4)
        for engine in ("SQLite", "DuckDB"):
            result = _row(answer, scores, engine)
            if isinstance(result[0], float) and result[0] == 0:
                raise Wrong("The cast comes too late: the division is already done.")
            if result[0] == 0 and re.search("DECIMAL|NUMERIC", answer, re.I):
                raise Wrong("SQLite keeps a whole DECIMAL as an integer. Try DOUBLE.")
            expect(
                result,
                counts.precision,
                f"When run on {engine}",
                {"That is the recall.": counts.recall},
                bug=0,
            )


@exercise
def ap_query(answer: Any) -> None:
    for scores in _TABLES:
        right = average_precision(_LABELS, scores)
        levels = np.unique(scores[_LABELS == 1])
        expect(
            _row(answer, scores),
            right,
            "On twelve rows with ties",
            {
                "A score with two positives counts twice.": np.mean(
                    [_LABELS[scores >= level].mean() for level in levels]
                ),
                "Tied rows are flagged together, so group by score first.": (
                    average_precision(_LABELS, scores - 1e-6 * np.arange(12))
                ),
                "Run the totals from the highest score down.": average_precision(
                    _LABELS, -scores
                ),
            },
        )
