"""A plan for rows in time order: whatever scores a row has seen only earlier ones."""

from numbers import Integral
from typing import Any

import numpy as np

from ..tables.dataset import Dataset, Ids
from ..tables.duplicates import inseparable_rows
from ..validation.labels import Mask
from ..validation.wording import counted
from .plan import Plan, Round, Split, check_fold_count

_FIRST_SHARE = 0.3  # of the rows, which are only ever trained on
_FEWEST = 2  # rows of each class in a period
_ENOUGH_TO_TUNE = 200  # positives; beyond that, older rows add only staleness


class TooFewInTime(ValueError):
    """Some period lacks a class, so later rows cannot be tested."""


def _periods(time: Ids, even: Mask, count: int) -> Ids:
    """Cut time into a long first period and `count` more, with as many `even` rows."""
    shares = np.linspace(_FIRST_SHARE, 1, count + 1)[:-1]
    moments, sizes = np.unique(time[even], return_counts=True)
    places = (sizes.cumsum() - sizes / 2).searchsorted(shares * sizes.sum())
    # Where few moments hold many rows, as years do, each period still gets one.
    steps = np.arange(count)
    spare = np.clip(places - steps, 1, max(1, len(moments) - count))
    places = np.maximum.accumulate(spare) + steps
    return np.digitize(time, moments[places[places < len(moments)]])


def _tested_in(period: Ids, units: Ids, positive: Mask, random_state: int) -> Ids:
    """Give each unit one of its periods, after the first if it can, to be tested in."""
    is_in = np.zeros((units.max() + 1, period.max() + 1), dtype=bool)
    is_in[units, period] = True
    is_in[:, 0] = False
    # Units take turns, those with positives first, so that each period gets its share.
    chance = np.random.default_rng(random_state).permutation(len(is_in))
    turn = np.lexsort((chance, np.bincount(units, positive) == 0)).argsort()
    wanted = turn % np.maximum(is_in.sum(axis=1), 1)
    chosen: Ids = (is_in.cumsum(axis=1) > wanted[:, None]).argmax(axis=1)
    return chosen[units]


def _recent(splits: list[Split], positives: Ids) -> tuple[Split, ...]:
    """Keep the latest splits that hold enough positives between them."""
    later = np.cumsum([positives[split.fold] for split in reversed(splits)])
    return tuple(splits[-1 - int(np.count_nonzero(later < _ENOUGH_TO_TUNE)) :])


def _plan(
    data: Dataset, period: Ids, units: Ids, reason: str, random_state: int
) -> Plan | None:
    """Test each period from the third, unless one of them is short of a class."""
    size = int(period.max()) + 1
    tested_in = _tested_in(period, units, data.positive, random_state)
    # A fold is the rows of one period whose units are tested in one period.
    fold_of_row = period * size + tested_in
    negatives, positives = (
        np.bincount(fold_of_row[rows], minlength=size**2)
        for rows in (~data.positive, data.positive)
    )
    present = np.flatnonzero(negatives + positives).tolist()
    splits = [
        Split(tuple(f for f in present if f // size < k != f % size), k * size + k)
        for k in range(1, size)
    ]
    parts = [part for train, fold in splits for part in (list(train), [fold])]
    if any(min(negatives[p].sum(), positives[p].sum()) < _FEWEST for p in parts):
        return None
    rounds = tuple(
        Round(splits[k], _recent(splits[:k], positives)) for k in range(1, len(splits))
    )
    order = (
        f"The rows were tested in {len(rounds)} later periods, each with a model and a "
        "threshold from earlier rows only."
    )
    final = _recent(splits, positives)
    return Plan(fold_of_row, units, rounds, final, f"{order} {reason}", True)


def forward_plan(data: Dataset, time: Ids, cv: Any, random_state: int) -> Plan:
    """Train on the first period, tune on the second, and test on `cv` more in turn.

    A unit that lasts over several periods is tested in one of them, by a model that
    has seen none of its rows. With few dates or positives, there are fewer periods.
    """
    if not isinstance(cv, Integral):
        raise ValueError(f"With time, cv must be a number of periods, got {cv!r}.")
    check_fold_count(int(cv))
    units, reason = inseparable_rows(data)
    rarer = data.positive if data.positive.mean() <= 0.5 else ~data.positive
    for tests in range(int(cv), 1, -1):
        for even in (rarer | ~rarer, rarer):
            period = _periods(time, even, tests + 1)
            if period.max() == tests + 1 and (
                plan := _plan(data, period, units, reason, random_state)
            ):
                return plan
    grouped = "" if data.groups is None else ", from groups of its own"
    changes = np.count_nonzero(np.diff(rarer[time.argsort(kind="stable")]))
    by_class = " The rows are sorted by class, not by time." if changes == 1 else ""
    raise TooFewInTime(
        "Later rows cannot be tested. That needs four periods (one to train, one to "
        f"tune and two to test), each with {_FEWEST} rows of both classes{grouped}. "
        f"The rows have {counted(time.max() + 1, 'different time')}, and the rarer "
        f"class occurs at {len(np.unique(time[rarer])):,}.{by_class}"
    )
