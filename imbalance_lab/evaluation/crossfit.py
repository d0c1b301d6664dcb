"""Carry out a plan: every fit of every candidate, with none done twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from ..tables.dataset import Dataset
from ..validation.labels import Mask
from .candidates import Candidate
from .fitting import Scores, fitted, positive_scores, repeatably
from .plan import Plan, Split
from .preparation import Prepare
from .progress import with_progress


@dataclass(frozen=True)
class Fit:
    """What one fitted model said. Rows that it did not score are missing."""

    scores: Scores
    default_flags: Mask  # of the test rows, by the model's own predict
    resampled: tuple[int, ...] | None  # the negatives and positives that a sampler left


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
    pipeline: Any, training: Dataset, asked: Dataset, scored: Mask, test: Mask
) -> Fit:
    model = fitted(pipeline, training)
    scores, flags = np.full(len(scored), np.nan), np.empty(0, dtype=bool)
    with repeatably():
        scores[scored] = positive_scores(model, asked.features, asked.pos_label)
        if test.any():
            flags = model.predict(asked.take(test[scored]).features) == asked.pos_label
    sampler = model.named_steps.get("sample")
    return Fit(scores, flags, sampler and tuple(sampler.counts_.tolist()))


def _fit_each(
    candidates: Sequence[Candidate],
    baseline: str | None,
    data: Dataset,
    train: Mask,
    scored: Mask,
    test: Mask,
) -> dict[str, Fit | str]:
    """Fit each candidate on one training set; return its scores, or why it failed."""
    raw = data.take(train), data.take(scored)

    @cache
    def prepared() -> list[Dataset]:
        # One model's candidates all prepare rows alike, so that step runs once.
        step = clone(first).fit(raw[0].features)
        return [replace(d, features=step.transform(d.features)) for d in raw]

    results: dict[str, Fit | str] = {}
    for candidate in candidates:
        pipeline, (training, asked) = candidate.pipeline, raw
        try:
            if isinstance(first := pipeline[0], Prepare):
                pipeline, (training, asked) = pipeline[1:], prepared()
            results[candidate.name] = _fit(pipeline, training, asked, scored, test)
        except Exception as error:
            if candidate.name == baseline:
                raise  # no strategy is to blame
            results[candidate.name] = f"failed: {str(error) or type(error).__name__}"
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
    fits, tasks = plan.fits(), []
    for train, folds in fits.items():
        tested = [test.fold for test in plan.tests if test.train == train]
        # A model that is tested scores its own rows too, to place its threshold.
        scored = plan.rows(*folds, *train) if tested else plan.rows(*folds)
        rows = plan.rows(*train), scored, plan.rows(*tested)
        tasks.append(delayed(_fit_each)(runnable, baseline, data, *rows))
    done = Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)(tasks)
    collected = {c.name: Scored(plan, c.refusal) for c in candidates}
    progress = with_progress(done, len(fits), "Comparing")
    for results, train in zip(progress, fits, strict=True):
        for name, result in results.items():
            if isinstance(result, str):
                collected[name].failure = collected[name].failure or result
            else:
                collected[name].fits[train] = result
    return collected
