"""Notice rows that change along their order, which shuffled folds would hide."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from ..validation.labels import Mask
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


def _is_sorted_within(column: pd.Series, strata: Ids) -> bool:
    """Say whether a column varies inside the strata, and is sorted in each."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    is_inside = np.diff(strata) == 0
    changes = np.count_nonzero(is_inside & (np.diff(codes) != 0))
    pairs = len(pd.unique(strata * len(codes) + codes))
    if not changes or changes + strata[-1] + 1 > pairs:
        return False
    if codes.max() < _STRATA:
        return True
    if column.dtype.kind not in "iuf":
        return bool(pairs < len(codes) / _FEWEST_UNUSUAL)
    steps = np.diff(column.to_numpy(float, na_value=np.nan))[is_inside]
    return not ((steps > 0).any() and (steps < 0).any())


def _sorting(frame: pd.DataFrame, positive: Mask) -> tuple[list[Any], Ids] | None:
    """Name the features that the rows are sorted by, and number their stretches.

    There is nothing to return if the rows are sorted by class.
    """
    keys: list[Any] = []
    strata = np.zeros(len(positive), dtype=np.intp)
    while True:
        if _is_sorted_within(pd.Series(positive), strata):
            return None
        others = (c for c in frame if c not in keys and not is_named_like_time(c))
        key = next((c for c in others if _is_sorted_within(frame[c], strata)), None)
        if key is None:
            return keys, strata
        keys.append(key)
        codes = pd.factorize(frame[key], use_na_sentinel=False)[0]
        if is_last := codes.max() >= min(_STRATA, len(codes) / _FEWEST_UNUSUAL):
            codes = np.arange(len(codes)) * _STRATA // len(codes)
        strata = np.append(0, np.cumsum((np.diff(strata) != 0) | (np.diff(codes) != 0)))
        if is_last:
            return keys, strata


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
    # A large table is judged by runs of its rows, and by all the rarer class.
    is_rare = data.positive[order] == (data.positive.mean() <= 0.5)
    is_judged = np.zeros(len(order), dtype=bool)
    for members in (is_rare, ~is_rare):
        is_judged[_spread_sample(np.flatnonzero(members))] = True
    has_columns = data.form in ("frame", "array")
    frame = data.features if has_columns else pd.DataFrame(index=range(len(data)))
    frame = frame.take(order[is_judged])
    frame = frame.loc[:, [dtype.kind != "M" for dtype in frame.dtypes]]
    positive = data.positive[order[is_judged]]
    if not (sorting := _sorting(frame, positive)):
        return
    frame, strata = frame.drop(columns=sorting[0]), sorting[1]
    level, of_every_row = _FALSE_ALARMS / 2, strata[is_judged.cumsum() - 1]
    if how := _pattern(data.positive[order].astype(float), of_every_row, level, 0):
        yield f"the share of positives {how}"
    # Each class on its own, since the positives can change while the table does not.
    for kind, members in [("positives", positive), ("negatives", ~positive)]:
        for name, column in frame[members].items() if members.any() else ():
            share, ranks = level / (2 * frame.shape[1]), _ranks(column)
            if how := _pattern(ranks, strata[members], share, _LEAST_SHARE_OF_VARIANCE):
                yield f"among the {kind}, {name!r} {how}"


def drift(data: Dataset, units: Ids, time: pd.Series | None = None) -> str:
    """Say how the rows drift, along `time` or else as they lie; or say nothing.

    A unit counts once, or a subject's rows would pass for a period. Rows that are
    sorted by class or by features do not drift for that reason.
    """
    order = np.sort(np.unique(units, return_index=True)[1])
    if time is None:
        return next(_evidence(data, order), "")
    # Rows with one time may be sorted by anything, so they are mixed.
    mixed = np.random.default_rng(0).permutation(order)
    by_time = mixed[time.iloc[mixed].argsort(kind="stable").to_numpy()]
    found = next(_evidence(data, by_time), "")
    return found and f"in the order of {time.name!r}, {found}"
