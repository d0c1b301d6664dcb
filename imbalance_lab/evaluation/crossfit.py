"""Carry out a plan: every fit of every candidate, with none done twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.parallel import Parallel, delayed

from ..tables.dataset import Dataset
from ..validation.labels import Mask
from .candidates import Candidate, fitted, one_thread, positive_scores
from .plan import Plan, Split
from .progress import with_progress

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    """What one fitted model said. Rows that it did not score are missing."""

    scores: Scores
    default_flags: Mask | None = None  # of the test rows, by the model's own predict


@dataclass(eq=False)
class Scored:
    """A candidate's fits, by the folds that each was trained on; or why it failed."""

    plan: Plan
    failure: str = ""
    fits: dict[tuple[int, ...], Fit] = field(default_factory=dict)

    def held_out(self, *splits: Split) -> Scores:
        """Return the splits' scores in the rows' order, and NaN for any other row."""
        scores = np.full(len(self.plan.fold_of_row), np.nan)
        for train, fold in () if self.failure else splits:
            rows = self.plan.fold_of_row == fold
            scores[rows] = self.fits[train].scores[rows]
        return scores


def _fit(
    candidate: Candidate, data: Dataset, train: Mask, scored: Mask, is_test: bool
) -> Fit:
    model = fitted(candidate.pipeline, data.take(train))
    X, scores = data.take(scored).features, np.full(len(data), np.nan)
    with one_thread():
        scores[scored] = positive_scores(model, X, data.pos_label)
        return Fit(scores, model.predict(X) == data.pos_label if is_test else None)


def _fit_each(
    candidates: Sequence[Candidate],
    baseline: str | None,
    data: Dataset,
    *rows: Mask,
    is_test: bool,
) -> dict[str, Fit | str]:
    """Fit each candidate on one training set; return its scores, or why it failed."""
    results: dict[str, Fit | str] = {}
    for candidate in candidates:
        try:
            results[candidate.name] = _fit(candidate, data, rows[0], rows[1], is_test)
        except (ValueError, RuntimeError) as error:
            if candidate.name == baseline:
                raise  # no strategy is to blame
            results[candidate.name] = str(error)
    return results


def cross_fit(
    candidates: Sequence[Candidate],
    baseline: str | None,
    data: Dataset,
    plan: Plan,
    n_jobs: int | None,
) -> dict[str, Scored]:
    """Collect every candidate's test scores and tuning scores."""
    runnable = [candidate for candidate in candidates if not candidate.refusal]
    fits, tested = plan.fits(), {test.train for test in plan.tests}
    done = Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)(
        delayed(_fit_each)(
            runnable,
            baseline,
            data,
            plan.rows(*train),
            plan.rows(*scored),
            is_test=train in tested,
        )
        for train, scored in fits.items()
    )
    collected = {c.name: Scored(plan, c.refusal) for c in candidates}
    progress = with_progress(done, len(fits), "Comparing")
    for results, train in zip(progress, fits, strict=True):
        for name, result in results.items():
            if isinstance(result, str):
                collected[name].failure = collected[name].failure or result
            else:
                collected[name].fits[train] = result
    return collected
