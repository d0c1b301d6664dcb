"""The public functions."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .planning import Plan, Table
from .writing import DIALECTS, Source, bucket_of, literal

_RESULTS = ["positives", "negatives", "auc"]


def _names(by: str | Sequence[str]) -> list[str]:
    return [by] if isinstance(by, str) else list(by)


def _sort_key(value: Any) -> tuple[int, Any]:
    """Order segments as SQLite does, where a column can mix types; but NULL last."""
    if value is None or value != value:
        return 3, 0
    return isinstance(value, str) + 2 * isinstance(value, bytes), value


def _exact(values: list[Any]) -> Any:
    """Keep integers as they are: beside a NULL, pandas would round them to floats."""
    is_large = any(isinstance(value, int) and abs(value) > 2**53 for value in values)
    return pd.Index(values, dtype=object if is_large else pd.Series(values).dtype)


def sql_auc(
    connection: object,
    table: Table,
    *,
    label: str = "label",
    score: str = "score",
    pos_label: Hashable | None = None,
) -> float:
    """Return the ROC AUC of a table's scores, computed inside the database.

    Parameters
    ----------
    label, score
        The names of the two columns.

    Examples
    --------
    >>> import duckdb
    >>> db = duckdb.connect()
    >>> _ = db.execute("CREATE TABLE runs (label INTEGER, score DOUBLE)")
    >>> _ = db.execute("INSERT INTO runs VALUES (0, .1), (0, .4), (1, .4), (1, .8)")
    >>> lab.sql_auc(db, "runs")
    0.875
    """
    plan = Plan.of(connection, table, label, score, (), pos_label)
    [(positives, negatives, auc)] = plan.engine.fetch(plan.query("auc"))
    if not (positives and negatives):
        raise ValueError(f"Table {table!r} changed while it was read. Try again.")
    return float(auc)


def sql_auc_by(
    connection: object,
    table: Table,
    by: str | Sequence[str],
    *,
    label: str = "label",
    score: str = "score",
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Return the AUC of each segment, such as each month or each model version.

    Parameters
    ----------
    by
        The column, or columns, that name the segments. NULL is a segment too.

    Returns
    -------
    pandas.DataFrame
        A row per segment, in order, with ``positives``, ``negatives``, ``auc`` and
        ``note``. A segment with one class has a missing ``auc``, and a note.
    """
    if not _names(by):
        raise ValueError("by is empty. For the whole table, use sql_auc.")
    plan = Plan.of(connection, table, label, score, _names(by), pos_label)
    width, found = len(plan.source.by), plan.engine.fetch(plan.query("auc"))
    found.sort(key=lambda row: [_sort_key(value) for value in row[:width]])
    names = [_exact([row[place] for row in found]) for place in range(width)]
    index = pd.MultiIndex.from_arrays(names) if width > 1 else names[0]
    segments = pd.DataFrame([row[width:] for row in found], index, _RESULTS)
    segments = segments.astype({"positives": int, "negatives": int, "auc": float})
    absent = np.where(segments["positives"] == 0, "no positives", "no negatives")
    notes = np.where(segments["auc"].isna(), np.char.add("undefined: ", absent), "")
    return segments.assign(note=notes).rename_axis(list(plan.source.by))


def sql_roc_points(
    connection: object,
    table: Table,
    *,
    label: str = "label",
    score: str = "score",
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Return the ROC curve, as `roc_points` does, computed inside the database.

    A row comes back for each distinct score. To get fewer, round them in a view.
    """
    plan = Plan.of(connection, table, label, score, (), pos_label)
    points = [(np.inf, 0, 0), *plan.engine.fetch(plan.query("roc"))]
    return pd.DataFrame(
        np.array(points, dtype=float), columns=["threshold", "fpr", "tpr"]
    )


def sql_query(
    connection: object,
    table: Table,
    *,
    by: str | Sequence[str] = (),
    curve: bool = False,
    label: str = "label",
    score: str = "score",
    pos_label: Hashable | None = None,
) -> str:
    """Return the query for the AUC as text, to paste into a console.

    The text does not check its rows: it assumes two classes and no missing values.

    Parameters
    ----------
    connection
        A connection, to check the table now and get the very query that would run.
        Or just ``"duckdb"``, ``"postgres"``, ``"spark"`` or ``"sqlite"``; then
        `pos_label` is 1 unless given, and Spark's buckets suit probabilities.
    by
        As in `sql_auc_by`.
    curve
        Ask for the ROC points instead.

    Examples
    --------
    >>> print(lab.sql_query("postgres", "risk.Scores", score="p"))  # doctest: +ELLIPSIS
    WITH scored AS (
        SELECT
            t."label" = 1 AS is_positive,
            t."p" AS score
        FROM "risk"."Scores" AS t
    ...
    """
    name, by = "roc" if curve else "auc", _names(by)
    if curve and by:
        raise ValueError("A curve is for one segment. Select it in a view.")
    if not isinstance(connection, str):
        return Plan.of(connection, table, label, score, by, pos_label).query(name)
    if connection not in DIALECTS:
        raise ValueError(f"The dialect must be one of {DIALECTS}, got {connection!r}.")
    path = tuple(table.split(".") if isinstance(table, str) else table)
    edges = 1 / (1 + np.exp(np.linspace(20, -11, 63)))
    return Source(connection, path, label, score, tuple(by)).query(
        name,
        bucket_of(edges.tolist()) if connection == "spark" else "",
        positive=literal(connection, 1 if pos_label is None else pos_label),
    )
