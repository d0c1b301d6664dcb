"""How a result changes with the training rows, from the fits that were made anyway.

Each fold is scored by the fit that is tested on it, and by fits that tune thresholds
and have one fold less. The delivered model has one fold more.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..metrics.truth import Truth
from .crossfit import Scored
from .fitting import Scores


def by_fit(scored: Scored, measure: Callable[[Truth, Scores], Any]) -> list[Any]:
    """Measure each test fold under each fit that held it out, the tested fit first."""
    plan = scored.plan
    found: dict[int, list[Any]] = {test.fold: [] for test in plan.tests}
    for train, folds in plan.fits().items():
        for fold in found.keys() & folds:
            rows = plan.fold_of_row == fold
            scores = scored.fits[train].scores[rows]
            found[fold].append(measure(scored.truth.take(rows), scores))
    return [np.array(values) for values in found.values()]


def tested_and_smaller(values: list[Any]) -> tuple[Any, Any]:
    """Average the result of `by_fit` over the tested fits, and over the others."""
    values = [each for each in values if len(each) > 1]
    tested = np.mean([each[0] for each in values], axis=0)
    return tested, np.mean([each[1:].mean(axis=0) for each in values], axis=0)


def next_step(tested: Any, smaller: Any, folds: int) -> Any:
    """Extend a change by one more fold, as if it went with the log of the rows."""
    ratio = math.log(folds / (folds - 1)) / math.log((folds - 1) / (folds - 2))
    return (tested - smaller) * ratio
