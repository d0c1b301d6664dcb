"""Which features drive the score: shuffle each one among held-out rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance
from sklearn.utils.parallel import Parallel, delayed

from ..metrics.truth import Truth
from ..tables.dataset import Dataset
from .crossfit import Scored
from .fitting import fitted, positive_scores, repeatably
from .progress import with_progress
from .thinning import training_rows

_MOST_ROWS = 4000  # of a fold. A sample is random, so a shuffle draws usual values
_ENOUGH_POSITIVES, _LARGEST_SAMPLE = 100, 100_000
_SHUFFLES = 2


def _sample(test: Dataset, random_state: int) -> Dataset:
    """Keep one share of both classes: few rows, but enough positives among them."""
    for_positives = min(
        _ENOUGH_POSITIVES / test.positive.sum(), _LARGEST_SAMPLE / len(test)
    )
    share = max(_MOST_ROWS / len(test), for_positives)
    return test if share >= 1 else test.sample((share, share), random_state)


def _losses(pipeline: Any, training: Dataset, test: Dataset, random_state: int) -> Any:
    model = fitted(pipeline, training_rows(pipeline, training))
    truth: Truth = test.truth

    def average_precision(model: Any, X: Any, _: Any) -> float:
        scores = positive_scores(model, X, test.pos_label)
        return truth.ranking(scores).average_precision()

    with repeatably():
        return permutation_importance(
            model,
            test.features,
            test.positive,
            scoring=average_precision,
            n_repeats=_SHUFFLES,
            random_state=random_state,
        ).importances_mean


def importance_table(
    choice: Scored, data: Dataset, n_jobs: int | None, random_state: int
) -> pd.DataFrame:
    if data.form == "sparse":
        raise ValueError("Importances need a table with columns, and X is sparse.")
    plan = choice.plan
    done = Parallel(n_jobs=n_jobs, return_as="generator")(
        delayed(_losses)(
            choice.candidate.pipeline,
            data.take(plan.rows(*train)),
            _sample(data.take(plan.rows(fold)), random_state),
            random_state,
        )
        for train, fold in plan.tests
    )
    losses = np.array(list(with_progress(done, len(plan.tests), "Shuffling features")))
    table = pd.DataFrame(
        {
            "importance": losses.mean(axis=0),
            "lowest": losses.min(axis=0),
            "highest": losses.max(axis=0),
        },
        data.features.columns,
    )
    return table.sort_values("importance", ascending=False, kind="stable")
