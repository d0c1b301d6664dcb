"""Notice rows that change along their order, which shuffled folds would hide."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from .dataset import Dataset, Ids
from .times import is_named_like_time

_FALSE_ALARMS = 0.005  # the share of tables with no drift that may be said to have it
_PARTS = 8
_FEWEST_UNUSUAL = 20  # rows that differ from a column's commonest value
_LEAST_SHARE_OF_VARIANCE, _LEAST_LIKENESS, _LIKENESS_IN_ERRORS = 0.01, 0.2, 6
_RUNS, _RUN = 200, 100  # a large class is judged by this many runs of this many rows
_STRATA = 50


def _spread_sample(rows: Ids) -> Ids:
    if len(rows) <= _RUNS * _RUN:
        return rows
    starts = np.linspace(0, len(rows) - _RUN, _RUNS).astype(np.intp)
    return rows.take((starts[:, None] + np.arange(_RUN)).ravel())


def _ranks(column: pd.Series) -> NDArray[Any]:
    if column.dtype.kind not in "iuf":
        # By frequency: codes in order of appearance would rise along the rows.
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        chance = np.random.default_rng(0).random(codes.max() + 1)
        column = pd.Series((np.bincount(codes) + chance)[codes])
    return column.rank(na_option="top").to_numpy()


def _sorting_strata(frame: pd.DataFrame, order: Ids) -> tuple[list[Any], Ids] | None:
    """Name any ordinary feature that the rows are sorted by; number its stretches."""
    for name, column in frame.items():
        if is_named_like_time(name):
            continue
        values = column.take(_spread_sample(order))
        codes = pd.factorize(values, use_na_sentinel=False)[0]
        if codes.max() == 0 or (np.diff(codes) < 0).any():
            continue
        if codes.max() < min(_STRATA, len(codes) / _FEWEST_UNUSUAL):
            return [name], pd.factorize(column, use_na_sentinel=False)[0]
        filled = values.dropna()
        if filled.is_monotonic_increasing or filled.is_monotonic_decreasing:
            strata = np.zeros(len(frame), dtype=np.intp)
            strata[order] = np.arange(len(order)) * _STRATA // len(order)
            return [name], strata
    return None


def _pattern(values: NDArray[Any], strata: Ids, level: float, least: float) -> str:
    """Say how values depend on their order, beyond chance and their strata."""
    if len(values) - np.unique(values, return_counts=True)[1].max() < _FEWEST_UNUSUAL:
        return ""
    strata = pd.factorize(strata)[0]
    spread = values - (np.bincount(strata, values) / np.bincount(strata))[strata]
    if (total := spread @ spread) < values.var() * len(values) / 100:
        return ""  # this is what the rows are sorted by, or nearly
    part = np.arange(len(values)) * _PARTS // len(values)
    between = np.sum(np.bincount(part, spread) ** 2 / np.bincount(part)) / total
    if between > least and special.chdtrc(_PARTS - 1, between * len(values)) < level:
        return "changes from the first rows to the last"
    likeness = spread[1:] @ spread[:-1] / total
    if likeness > max(_LEAST_LIKENESS, _LIKENESS_IN_ERRORS / np.sqrt(len(values))):
        return "is alike in neighbouring rows"
    return ""


def _evidence(data: Dataset, order: Ids) -> Iterator[str]:
    frame = data.features if data.form in ("frame", "array") else pd.DataFrame()
    frame = frame.select_dtypes(exclude=["datetime", "datetimetz"])
    sorted_by, strata = _sorting_strata(frame, order) or (
        [],
        np.zeros(len(data), np.intp),
    )
    frame = frame.drop(columns=sorted_by)
    level = _FALSE_ALARMS / 2
    if how := _pattern(data.positive[order].astype(float), strata[order], level, 0):
        yield f"the share of positives {how}"
    # Each class on its own, since the positives can change while the table does not.
    for kind, members in [("positives", data.positive), ("negatives", ~data.positive)]:
        rows = _spread_sample(order[members[order]])
        for name, column in (
            frame.take(rows).items() if len(rows) and frame.size else ()
        ):
            share = level / (2 * frame.shape[1])
            if how := _pattern(
                _ranks(column), strata[rows], share, _LEAST_SHARE_OF_VARIANCE
            ):
                yield f"among the {kind}, {name!r} {how}"


def drift(data: Dataset, units: Ids, time: pd.Series | None = None) -> str:
    """Say how the rows drift, along `time` or else as they lie; or say nothing.

    A unit counts once, or a subject's rows would pass for a period. Rows that are
    sorted by class or by a feature do not drift for that reason.
    """
    order = np.sort(np.unique(units, return_index=True)[1])
    if time is not None:
        # Rows with one time may be sorted by anything, so they are mixed.
        mixed = np.random.default_rng(0).permutation(order)
        by_time = mixed[time.iloc[mixed].argsort(kind="stable").to_numpy()]
        if found := next(_evidence(data, by_time), ""):
            return f"in the order of {time.name!r}, {found}"
    if np.count_nonzero(np.diff(data.positive)) == 1:
        return ""
    return next(_evidence(data, order), "")
