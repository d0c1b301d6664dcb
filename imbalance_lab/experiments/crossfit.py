"""Every fit of a nested cross-validation, with none done twice.

A model trained without folds i and j scores fold j to tune outer fold i's
threshold, and fold i to tune outer fold j's. Five folds need 5 + 10 fits.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import ThreadpoolController

from ..inputs.labels import Mask
from ..inputs.scores import as_scores
from .encoding import UnusableColumn
from .fitting import Learner
from .folds import Folds
from .progress import with_progress
from .strategies import Strategy

Scored = tuple[NDArray[np.float64], Mask | None]


@dataclass(eq=False)
class HeldOut:
    """One strategy's scores, each from a model that never saw the row.

    Row i of `scores` belongs to outer fold i: test scores at that fold's own
    rows, and tuning scores, from models that never saw fold i, at the others.
    """

    scores: NDArray[np.float64]
    default_flags: Mask
    failure: str = ""

    def out_of_fold(self, folds: Folds) -> NDArray[np.float64]:
        """Return each row's test score, or NaN throughout if the strategy failed."""
        rows = np.arange(len(folds.of_row))
        return np.where(bool(self.failure), np.nan, self.scores[folds.of_row, rows])


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _fit_without(
    held_out: Mask,
    is_outer: bool,
    learner: Learner,
    strategies: Mapping[str, Strategy],
    frame: pd.DataFrame,
    y: NDArray[Any],
) -> dict[str, Scored | str]:
    """Fit each strategy on the other rows; return its scores, or why it failed."""
    results: dict[str, Scored | str] = {}
    # One thread, so that sums and tied neighbours come out alike for any n_jobs.
    with _thread_pools().limit(limits=1):
        training = learner.training_set(frame[~held_out], y[~held_out])
        X = learner.prepare(training.encoding, frame[held_out])
        for name, strategy in strategies.items():
            try:
                model = learner.fit(training, strategy)
                scores = as_scores(learner.scores(model, X.copy()))
                results[name] = (
                    scores,
                    learner.flags(model, X.copy()) if is_outer else None,
                )
            except (ValueError, RuntimeError) as error:
                # If the plain model cannot be fitted, no strategy is to blame.
                if strategy.is_plain or isinstance(error, UnusableColumn):
                    raise
                results[name] = str(error)
    return results


def cross_fit(
    learner: Learner,
    strategies: Mapping[str, Strategy],
    frame: pd.DataFrame,
    y: NDArray[Any],
    folds: Folds,
    n_jobs: int | None,
) -> dict[str, HeldOut]:
    """Collect every strategy's test scores and tuning scores."""
    numbers = range(folds.count)
    omitted = [(i, i) for i in numbers] + list(combinations(numbers, 2))
    tasks = (
        delayed(_fit_without)(
            np.isin(folds.of_row, (i, j)), i == j, learner, strategies, frame, y
        )
        for i, j in omitted
    )
    done = Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)(tasks)
    collected = {
        name: HeldOut(np.empty((folds.count, len(y))), np.empty(len(y), dtype=bool))
        for name in strategies
    }
    for results, (i, j) in zip(
        with_progress(done, len(omitted), "Comparing"), omitted, strict=True
    ):
        rows = np.flatnonzero(np.isin(folds.of_row, (i, j)))
        served = np.where(folds.of_row[rows] == i, j, i)
        for name, result in results.items():
            held_out = collected[name]
            if isinstance(result, str):
                held_out.failure = held_out.failure or result
                continue
            held_out.scores[served, rows], flags = result
            if flags is not None:
                held_out.default_flags[rows] = flags
    return collected
