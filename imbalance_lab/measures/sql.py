"""ROC AUC computed inside a database."""

from collections.abc import Hashable
from importlib.resources import files

from ..inputs.labels import choose_positive
from .engines import Engine, engine_for, quote


def _find_column(wanted: str, columns: dict[str, str], table: str) -> str:
    """Match a name as both engines do, without regard to letter case."""
    for name in columns:
        if name.lower() == wanted.lower():
            return name
    raise ValueError(
        f"Table {table!r} has no column {wanted!r}. Its columns are {list(columns)}."
    )


def _checked_labels(
    engine: Engine, table: str, label: str, score: str, score_type: str
) -> list[Hashable]:
    """Return the distinct labels, after checking every row in one scan."""
    rankable = engine.is_rankable(f"t.{quote(score)}", score_type)
    # Four groups are enough to show a third label beside NULL.
    groups = engine.fetch(
        f"SELECT t.{quote(label)}, COUNT(*), COUNT(*) FILTER (WHERE {rankable}) "
        f"FROM {quote(table)} AS t GROUP BY 1 ORDER BY 1 NULLS FIRST LIMIT 4"
    )
    if not groups:
        raise ValueError(f"Table {table!r} is empty.")
    if missing := sum(n for value, n, _ in groups if value is None or value != value):
        raise ValueError(
            f"Column {label!r} has missing labels (NULL or NaN) in {missing:,} of its "
            "rows. Filter them out in a view."
        )
    if bad := sum(rows - good for _, rows, good in groups):
        raise ValueError(
            f"Column {score!r} cannot be ranked in {bad:,} of its rows (NULL, NaN, "
            "infinite or text). Filter them out, or cast them to numbers, in a view."
        )
    return [value for value, _, _ in groups]


def sql_auc(
    connection: object,
    table: str,
    *,
    label: str = "label",
    score: str = "score",
    pos_label: Hashable | None = None,
) -> float:
    """Return the ROC AUC of a table's scores, computed inside the database.

    It only reads. Names and rows are checked first, so bad input raises a
    ``ValueError`` and leaves an open transaction usable.

    Parameters
    ----------
    connection
        A DuckDB or ``sqlite3`` connection.
    table
        The name of a table or view. It is quoted whole, so it cannot name a schema.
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
    engine = engine_for(connection)
    columns = engine.column_types(table)
    if not columns:
        raise ValueError(f"The database has no table or view named {table!r}.")
    label, score = (_find_column(name, columns, table) for name in (label, score))
    classes = _checked_labels(engine, table, label, score, columns[score])
    positive = choose_positive(classes, pos_label, f"Column {label!r}")
    template = files(__package__).joinpath("auc.sql").read_text(encoding="utf-8")
    query = template.format(table=quote(table), label=quote(label), score=quote(score))
    return float(engine.fetch(query, [positive])[0][0])
