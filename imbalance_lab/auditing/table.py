"""`audit_table`: an audit of a table's columns, as people write them."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ..metrics.goals import Goal, MaxF
from ..tables.cells import key
from ..tables.columns import as_numbers, find_column, place_of
from ..tables.findings import Finding
from ..tables.groups import group_numbers
from ..tables.roles import is_named_like_id
from ..tables.spelling import Spelling
from ..tables.target import merged_classes, two_classes
from ..validation.amounts import as_weights
from ..validation.features import is_frame, to_pandas
from ..validation.wording import counted, option
from .audit import Audit, audit

_YES_AND_NO = {"1": ("0", "-1"), "true": ("false",), "yes": ("no",)}
_FLAGS = {"yes": 1, "true": 1, "no": 0, "false": 0}


class Labelled(NamedTuple):
    """The rows of a table that have a label, and what was decided about them."""

    table: pd.DataFrame
    y: pd.Series
    pos_label: Any
    subject: Any
    findings: list[Finding]


def _positive_label(column: pd.Series) -> str:
    """Return the label that says yes. A wrong guess at others would invert it all."""
    labels = list(dict.fromkeys(map(key, column.unique())))
    for yes, noes in _YES_AND_NO.items():
        if any(set(labels) <= {yes, no} for no in noes):
            return yes
    raise ValueError(
        f"Column {column.name!r} has the labels {labels[:6]}. Say which one a high "
        f"score stands for, with {option('positive')}."
    )


def labelled_rows(
    table: Any, target: str, positive: object = None, group: str | None = None
) -> Labelled:
    if not is_frame(table):
        raise ValueError("table must be a data frame. Read a file with read_table.")
    table = to_pandas(table)
    name = find_column(table, target, "target")
    if (table := table[table[name].notna()]).empty:
        raise ValueError(f"Column {name!r} has no labels at all.")
    told = _positive_label(table[name]) if positive is None else positive
    repeating = (
        c
        for c in table
        if is_named_like_id(c) and 20 < table[c].nunique() < table[c].count()
    )
    if group is None:
        subject = next(repeating, None)
    else:
        subject = find_column(table, group, option("group"))
    y, label = two_classes(table[name], told)
    return Labelled(table, y, label, subject, merged_classes(table[name], y != label))


def segments_of(table: pd.DataFrame, by: str) -> pd.Series:
    """Return a column's values, each in one spelling; numbers in their own order."""
    column = table[find_column(table, by, option("by"))]
    words = Spelling.of(column).categories(column)
    if column.dtype.kind not in "iuf":
        return words
    return words.cat.reorder_categories(sorted(words.cat.categories, key=float))


def with_cost_columns(goal: Goal, table: pd.DataFrame) -> Goal:
    """Put a table's own columns in the place of any that a goal names."""
    columns = {
        field: as_numbers(table[find_column(table, price, "cost")])
        for field, price in vars(goal).items()
        if isinstance(price, str) and goal.row_prices
    }
    return replace(goal, **columns) if columns else goal  # type: ignore[type-var]


def audit_table(
    table: Any,
    target: str,
    score: str,
    *,
    positive: object = None,
    threshold: float | None = None,
    flag: str | None = None,
    goal: Goal = MaxF(),
    by: str | None = None,
    against: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    prevalence: float | None = None,
) -> Audit:
    """Run `audit` on a table's named columns, as :ref:`the command <audit>` does.

    Rows with no label are left out. A column that is named like an identifier and
    repeats is the `group`, unless another is named.

    Examples
    --------
    >>> table = lab.read_table(lab.example_file()).dropna(subset="TSH")
    >>> found = lab.audit_table(table, "diagnosis", "TSH", positive="hypothyroid")
    >>> found.metrics["estimate"]["roc_auc"].round(2).item()
    0.97
    """
    rows, y, pos_label, subject, _ = labelled_rows(table, target, positive, group)
    is_positive = (y == pos_label).to_numpy()

    def numbers(name: str | None, purpose: str) -> Any:
        if name is None:
            return None
        column = rows[find_column(rows, name, purpose)]
        if purpose == "flag" and column.dtype.kind == "O":
            column = column.astype(object).map(lambda v: _FLAGS.get(key(v), v))
        column = as_numbers(column)
        if gaps := int(column.isna().sum()):
            raise ValueError(
                f"Column {column.name!r} is empty in {counted(gaps, 'row')} with a "
                f"label, first on {place_of(column.isna())}. Fill in or remove those."
            )
        return column

    weights = numbers(weight, "weight")
    if weights is not None:
        weights = as_weights(weights, is_positive, f"Column {weights.name!r}")
    return audit(
        is_positive,
        numbers(score, "score"),
        threshold=threshold,
        flags=numbers(flag, "flag"),
        goal=with_cost_columns(goal, rows),
        by=None if by is None else segments_of(rows, by),
        against=numbers(against, "second score"),
        groups=None if subject is None else group_numbers(rows[subject]),
        sample_weight=weights,
        prevalence=prevalence,
    )
