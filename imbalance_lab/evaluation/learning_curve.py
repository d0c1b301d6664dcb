"""How a result changes with the training rows, from the fits that were made anyway.

Each fold is scored by the fit that is tested on it, and by fits that tune thresholds
and have one fold less. The delivered model has one fold more.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..validation.labels import Mask
from .crossfit import Scored
from .fitting import Scores


def by_fit(scored: Scored, measure: Callable[[Mask, Scores], Any]) -> list[Any]:
    """Measure each fold under each fit that held it out, the tested fit first.

    Folds with only one such fit are left out. In time order, that is all of them.
    """
    found: dict[int, list[Any]] = {}
    for train, folds in scored.plan.fits().items():
        for fold in folds if not scored.plan.is_forward else ():
            rows = scored.plan.fold_of_row == fold
            value = measure(scored.positive[rows], scored.fits[train].scores[rows])
            found.setdefault(fold, []).append(value)
    return [np.array(values) for values in found.values() if values[1:]]


def tested_and_smaller(values: list[Any]) -> tuple[Any, Any]:
    """Average the result of `by_fit` over the tested fits, and over the others."""
    tested = np.mean([each[0] for each in values], axis=0)
    return tested, np.mean([each[1:].mean(axis=0) for each in values], axis=0)


def next_step(tested: Any, smaller: Any, folds: int) -> Any:
    """Extend a change by one more fold, as if it went with the log of the rows."""
    ratio = math.log(folds / (folds - 1)) / math.log((folds - 1) / (folds - 2))
    return (tested - smaller) * ratio
