"""Settle whether a table's rows have a time, and where it comes from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..validation.wording import option
from . import roles
from .dataset import Dataset, Ids
from .drift import drift
from .findings import Finding
from .times import as_times, event_times, filled, is_newest_first

TIMED, DRIFTS = "gives the time", "drifts in the order of its rows"
_UNTESTED = "Until then, drift along it goes unseen."
_FEWEST_TIMES = 4  # to train, to tune, and twice to test


class Ordering(NamedTuple):
    """Each row's time, if any; and what was decided about it."""

    time: pd.Series | None
    findings: list[Finding]


def row_numbers(table: pd.DataFrame) -> pd.Series:
    return pd.Series(np.arange(len(table)), table.index, name=None)


def told_time(table: pd.DataFrame, name: Any) -> pd.Series:
    return filled(as_times(table[name], f"column {name!r}"))


def found_ordering(
    table: pd.DataFrame, found: Mapping[Any, str], data: Dataset, units: Ids
) -> Ordering:
    """Take the time from a date column, or from the rows' order if they drift in it."""
    times, problems = event_times(table[[c for c in found if found[c] == roles.DATE]])
    # Any date will do where nothing drifts, but none may hide drift along another.
    usable = (each for each in times if each.nunique() >= _FEWEST_TIMES)
    time = next((each for each in usable if drift(data, units, each)), None)
    evidence = drift(data, units) if time is None else ""
    if time is None and times and not evidence:
        time = times[0]
    otherwise = f"To use shuffled folds alone, pass {option('shuffle', True)}."
    if time is not None:
        span = " to ".join(
            str(end.date() if isinstance(end, pd.Timestamp) else f"{end:.15g}")
            for end in (time.min(), time.max())
        )
        action = (
            f"Test on later rows too. To use another column, pass {option('time')}."
        )
        return Ordering(
            time, [Finding(TIMED, time.name, span, f"{action} {otherwise}")]
        )
    findings = [
        Finding("cannot give the time", name, problem.rstrip("."), _UNTESTED)
        for name, problem in problems.items()
    ]
    if not evidence:
        return Ordering(None, findings)
    is_reversed = is_newest_first(table) or any(
        each.is_monotonic_decreasing for each in times
    )
    taken = "That order, reversed," if is_reversed else "That order"
    action = f"{taken} is taken as time: test on later rows too. {otherwise}"
    order = row_numbers(table) * (-1 if is_reversed else 1)
    return Ordering(order, [*findings, Finding(DRIFTS, None, evidence, action)])
