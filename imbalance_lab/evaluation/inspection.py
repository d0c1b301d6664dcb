"""`inspect_table`: look a table over before anything is fitted to it."""

from collections.abc import Hashable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Any, NamedTuple

import pandas as pd

from ..resampling.strategies import STRATEGIES
from ..tables import roles
from ..tables.columns import NotNumbers, as_numbers, find_column
from ..tables.dataset import Dataset
from ..tables.duplicates import inseparable_rows
from ..tables.findings import GIVEAWAY, Finding
from ..tables.giveaways import single_column_auc
from ..tables.groups import group_numbers
from ..tables.ordering import Ordering, found_ordering, row_numbers, told_time
from ..tables.rules import RULES
from ..tables.schema import Schema
from ..tables.spelling import Spelling
from ..tables.survey import Survey, kept_columns, spelling_findings, told_roles
from ..tables.target import check_enough, merged_classes, two_classes
from ..validation.amounts import as_weights
from ..validation.features import to_pandas
from ..validation.labels import Mask
from ..validation.wording import counted, option
from .workload import Workload, check_width

_HEADINGS = {
    roles.NUMBER: "Numbers",
    roles.CATEGORY: "Categories",
    roles.GROUP: "Groups",
    roles.TIME: "Time",
    roles.WEIGHT: "Weights",
}


class _Rows(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series | None
    time: pd.Series | None
    weights: pd.Series | None


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """A table made ready for `compare`, and what was found on the way.

    A pickled inspection leaves the rows behind, so that it can be shared for its
    `features` without sharing the table.

    Attributes
    ----------
    pos_label
        The positive class.
    positives
        How many rows are positive.
    features
        Call ``features(table)`` to prepare new rows for a fitted model, as `X` was
        prepared. It holds no training row.
    roles
        Each column's role, such as ``"number"``, ``"category"`` or ``"identifier"``.
    without_target
        How many rows were left out for having no label.
    duplicates
        How many rows repeat another, and what is done about them, in words.
    column_aucs
        How well each column ranks the rows by itself, best first.
    left_out
        The strategies that would take too long on a table of this size, and why.
    warnings
        What would make a result misleading. Each has a ``rule``, a ``column``, its
        ``evidence`` and an ``action``.
    decisions
        In the same form, what was decided from the data: subjects, spellings and time.
    """

    pos_label: Hashable
    positives: int
    features: Schema
    roles: Mapping[str, str]
    without_target: int
    duplicates: str
    column_aucs: pd.Series
    left_out: Mapping[str, str]
    warnings: list[Finding]
    decisions: list[Finding]
    _headline: str
    _rows: _Rows | None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rows": None}

    def __copy__(self) -> "Inspection":
        return replace(self)

    def __deepcopy__(self, memo: Any) -> "Inspection":
        return Inspection(**deepcopy(vars(self), memo))

    def _table(self) -> _Rows:
        if self._rows is None:
            raise ValueError(
                "A pickled inspection holds no rows. Call inspect_table again, or "
                "store X, y and groups themselves."
            )
        return self._rows

    @property
    def X(self) -> pd.DataFrame:
        """The number and category columns, to pass to `compare`."""
        return self._table().X

    @property
    def y(self) -> pd.Series:
        """The labels, each in one spelling."""
        return self._table().y

    @property
    def groups(self) -> pd.Series | None:
        """A number for each row's subject, or None if no subject repeats."""
        return self._table().groups

    @property
    def time(self) -> pd.Series | None:
        """Each row's time, to pass to `compare`, or None if the rows have no order.

        It is the column that dates the events or, if the rows drift as they lie, the
        row's number.
        """
        return self._table().time

    @property
    def weights(self) -> pd.Series | None:
        """The ``weight`` column, scaled to a mean of 1 so that it has no unit."""
        return self._table().weights

    @property
    def giveaways(self) -> dict[str, str]:
        """The columns that give the target away, and how.

        They are still in `X`: only you can tell a leak from a very good measurement.
        Settle each with ``drop`` or ``keep``.
        """
        return {f.column: f.evidence for f in self.warnings if f.rule == GIVEAWAY}

    @property
    def strategies(self) -> list[str]:
        """The strategies to pass to `compare`: all but those `left_out`."""
        return [name for name in STRATEGIES if name not in self.left_out]

    def findings(self) -> dict[str, list[str]]:
        """Say what was found, in sentences under five topics."""
        rows = [self._headline]
        if self.without_target:
            more = counted(self.without_target, "more row")
            rows.append(f"Left out for having no target: {more}.")
        named: dict[str, list[str]] = {roles.NUMBER: [], roles.CATEGORY: []}
        for name, role in self.roles.items():
            named.setdefault(role, []).append(str(name))
        columns = [
            f"{_HEADINGS.get(role, f'Left out ({role})')}: {', '.join(names)}."
            for role, names in named.items()
            if names
        ]
        best, auc = next(iter(self.column_aucs.items()))
        strongest = (
            f"The strongest single column is {best!r}, with an AUC of {auc:.2f}."
        )
        return {
            "leaks": [f"Warning: {finding}" for finding in self.warnings],
            "rows": rows,
            "columns": [*columns, *map(str, self.decisions), strongest],
            "splitting": [self.duplicates],
            "strategies": [
                f"Not comparing {name}: {why}." for name, why in self.left_out.items()
            ],
        }

    def __repr__(self) -> str:
        lines = (line for topic in self.findings().values() for line in topic)
        return "\n".join(
            fill(
                line,
                80,
                subsequent_indent="  ",
                break_on_hyphens=False,
                break_long_words=False,
            )
            for line in lines
        )


def _weights(table: pd.DataFrame, name: str, positive: Mask) -> pd.Series:
    column = as_numbers(table[find_column(table, name, option("weight"))])
    weights = as_weights(column, positive, f"Column {column.name!r}")
    return pd.Series(weights / weights.mean(), column.index, name=column.name)


def inspect_table(
    table: Any,
    target: str,
    *,
    positive: object = None,
    drop: Iterable[str] = (),
    group: str | None = None,
    numeric: Iterable[str] = (),
    categorical: Iterable[str] = (),
    keep: Iterable[str] = (),
    time: str | None = None,
    row_order: bool = False,
    shuffle: bool = False,
    weight: str | None = None,
) -> Inspection:
    """Give each column a role, and look for leaks, repeats, time and missing labels.

    Identifiers, constants, free text and dates are left out. The table is a pandas
    or polars data frame. The rules and the options are those of
    :doc:`the command <command>`.

    Examples
    --------
    >>> data = lab.inspect_table(lab.read_table(lab.example_file()), "Diagnosis")
    >>> data.pos_label, data.positives, data.roles["sex"]
    ('hypothyroid', 151, 'category')
    """
    if sum([time is not None, row_order, shuffle]) > 1:
        raise ValueError("Give only one of time, row_order and shuffle.")
    table = to_pandas(table)
    name = find_column(table, target, "target")
    labelled = table[table[name].notna()].infer_objects()
    if labelled.empty:
        raise ValueError(f"Column {name!r} has no labels at all.")
    y, pos_label = two_classes(labelled[name], positive)
    check_enough(y)
    told = told_roles(
        table,
        numeric=numeric,
        categorical=categorical,
        drop=drop,
        group=None if group is None else [group],
        time=None if time is None else [time],
        weight=None if weight is None else [weight],
    )
    kept = kept_columns(table, keep, told)
    if name in told or name in kept:
        raise ValueError(f"{name!r} is the target, so it can have no other role.")

    rest, is_positive = labelled.drop(columns=name), (y == pos_label).to_numpy()
    weights = None if weight is None else _weights(rest, weight, is_positive)
    survey = Survey.of(rest, is_positive, told)
    try:
        X = survey.schema(rest)
    except NotNumbers as error:
        raise ValueError(
            f"{error} Or name the column with {option('categorical')} or "
            f"{option('drop')}."
        ) from error
    if (column := next((c for c in kept if c not in X), None)) is not None:
        raise ValueError(
            f"{column!r} is left out for its role ({survey.roles[column]}), which "
            f"{option('keep')} does not change. Name it with {option('numeric')} or "
            f"{option('categorical')}."
        )
    check_width(X)
    groups = None if survey.subject is None else group_numbers(rest[survey.subject])
    data = Dataset.of(X, y, groups, pos_label)
    units, duplicates = inseparable_rows(data)
    check_enough(y, units, survey.subject)
    aucs = pd.Series({c: single_column_auc(X[c], is_positive) for c in X}, name="AUC")
    warnings = [finding for rule in RULES for finding in rule(data)]
    if time is not None:
        ordering = Ordering(
            told_time(rest, find_column(rest, time, option("time"))), []
        )
    elif row_order or shuffle:
        ordering = Ordering(row_numbers(rest) if row_order else None, [])
    else:
        ordering = found_ordering(rest, survey.roles, data, units)
    positives = int(is_positive.sum())
    return Inspection(
        pos_label,
        positives,
        survey.schema,
        survey.roles,
        len(table) - len(labelled),
        duplicates,
        aucs.sort_values(ascending=False, kind="stable"),
        Workload.of(X, is_positive).too_slow(),
        [f for f in warnings if f.rule != GIVEAWAY or f.column not in kept],
        spelling_findings(name, Spelling.of(labelled[name]))
        + merged_classes(labelled[name], y != pos_label)
        + survey.findings
        + ordering.findings,
        f"{len(y):,} rows. The positive class is {name} = {pos_label!r}: "
        f"{positives:,} rows, or {positives / len(y):.1%}.",
        _Rows(X, y, groups, ordering.time, weights),
    )
