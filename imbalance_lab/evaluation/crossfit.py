"""Carry out a plan: every fit of every candidate, with none done twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from ..metrics.truth import Truth
from ..tables.dataset import Dataset
from ..validation.labels import Mask
from .candidates import Candidate
from .fitting import Scores, fitted, in_batches, positive_scores, repeatably
from .plan import Plan, Split
from .preparation import Prepare
from .progress import with_progress
from .thinning import training_rows
from .tuning import HeldOut


@dataclass(frozen=True)
class Fit:
    """What one fitted model said. Rows that it did not score are missing."""

    scores: Scores
    default_flags: Mask  # of the test rows, by the model's own predict
    given: tuple[int, ...]  # the negatives and positives that it was trained on
    resampled: tuple[int, ...] | None  # those that a sampler made of them


@dataclass(eq=False)
class Scored:
    """A candidate's fits, by the folds that each was trained on; or why it failed."""

    candidate: Candidate
    plan: Plan
    truth: Truth
    failure: str = ""
    fits: dict[tuple[int, ...], Fit] = field(default_factory=dict)

    def scores(self, *splits: Split) -> Scores:
        """Return the splits' scores in the rows' order, and NaN for any other row."""
        scores = np.full(len(self.truth), np.nan)
        for train, fold in () if self.failure else splits:
            rows = self.plan.fold_of_row == fold
            scores[rows] = self.fits[train].scores[rows]
        return scores

    def held_out(self, *splits: Split) -> HeldOut:
        """Return just the rows that these splits score."""
        rows = self.plan.rows(*(split.fold for split in splits))
        return HeldOut(
            rows,
            self.truth.take(rows),
            self.scores(*splits)[rows],
            self.plan.fold_of_row[rows],
            self.plan.units[rows],
        )


def _fit(
    pipeline: Any, training: Dataset, asked: Dataset, scored: Mask, test: Mask
) -> Fit:
    model = fitted(pipeline, training)
    scores, flags = np.full(len(scored), np.nan), np.empty(0, dtype=bool)
    with repeatably():
        scores[scored] = positive_scores(model, asked.features, asked.pos_label)
        if test.any():
            rows = asked.take(test[scored]).features
            flags = in_batches(model.predict, rows) == asked.pos_label
    sampler = model.named_steps.get("sample")
    given = tuple(np.bincount(training.positive).tolist())
    return Fit(scores, flags, given, sampler and tuple(sampler.counts_.tolist()))


def _fit_each(
    candidates: Sequence[Candidate],
    is_only_model: bool,
    data: Dataset,
    train: Mask,
    scored: Mask,
    test: Mask,
) -> dict[str, Fit | str]:
    """Fit one model's candidates on one training set; say what each did."""
    raw = training_rows(candidates[0].pipeline, data.take(train)), data.take(scored)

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
            if is_only_model and candidate.is_plain:
                raise  # no strategy is to blame, and no other model can finish
            results[candidate.name] = f"failed: {str(error) or type(error).__name__}"
    return results


def _rows_of(plan: Plan, train: tuple[int, ...], folds: list[int]) -> list[Mask]:
    """Mark the rows that one fit trains on, scores, and is tested on."""
    rounds = [each for each in plan.rounds if each.test.train == train]
    # A model that is tested scores its tuning rows too, to place its threshold.
    tuning = [split.fold for each in rounds for split in each.tuning]
    tested = [each.test.fold for each in rounds]
    return [plan.rows(*train), plan.rows(*folds, *tuning), plan.rows(*tested)]


def cross_fit(
    entries: Sequence[tuple[Sequence[Candidate], Plan]],
    data: Dataset,
    is_only_model: bool,
    n_jobs: int | None,
    description: str,
) -> dict[str, Scored]:
    """Collect test and tuning scores. Each entry holds one model's candidates."""
    collected, jobs = {}, []
    for candidates, plan in entries:
        for each in candidates:
            collected[each.name] = Scored(each, plan, data.truth, each.refusal)
        if runnable := [each for each in candidates if not each.refusal]:
            jobs += [(runnable, plan, *fit) for fit in plan.fits().items()]
    done = Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)(
        delayed(_fit_each)(runnable, is_only_model, data, *_rows_of(plan, train, folds))
        for runnable, plan, train, folds in jobs
    )
    progress = with_progress(done, len(jobs), description)
    for results, (_, _, train, _) in zip(progress, jobs, strict=True):
        for name, result in results.items():
            if isinstance(result, str):
                collected[name].failure = collected[name].failure or result
            else:
                collected[name].fits[train] = result
    return collected
