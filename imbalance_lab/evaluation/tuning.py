"""Set a model's threshold from other models' held-out scores, so that it holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..metrics.goals import Goal
from ..metrics.jackknife import design_effect
from ..metrics.margins import SafePoint, safe_point
from ..metrics.ranking import Ranking
from ..metrics.truth import Truth
from ..tables.dataset import Ids
from ..validation.labels import Mask
from .fitting import Scores

# A model that makes fewer than this share of the held-out ranking errors on its own
# training rows has memorised them, and its scores there say nothing of new rows.
_FAIR_SHARE_OF_ERRORS = 0.6
_CROWDING = 10  # scores this many times closer than even spacing count as tied
_FAR = 2  # times as many rows flagged
_DIGITS = 12


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows, with the scores of models that were not trained on them."""

    rows: Mask  # which of the table's rows these are
    truth: Truth
    scores: Scores
    fold_of_row: Ids
    units: Ids

    @cached_property
    def ranking(self) -> Ranking:
        return self.truth.thresholds(self.scores)

    @cached_property
    def design_effect(self) -> float:
        return design_effect(self.truth.positive, self.scores, self.units)

    def best(self, goal: Goal) -> SafePoint:
        return safe_point(self.ranking, goal, self.design_effect)

    def folds(self) -> list[Mask]:
        return [self.fold_of_row == fold for fold in np.unique(self.fold_of_row)]


def is_like_new_rows(held_out: HeldOut, own: Scores) -> bool:
    """Say whether a model's scores for its training rows are spread as new ones are."""
    # A small tree has a few steps, which each fit places anew. A forest's votes and
    # a count of neighbours have steps too, but always the same ones.
    by_fold = sum(len(np.unique(held_out.scores[rows])) for rows in held_out.folds())
    has_few_steps = len(np.unique(own)) < np.sqrt(len(own))
    if has_few_steps and len(np.unique(held_out.scores)) > 0.7 * by_fold:
        return True
    own_errors, usual_errors = (
        1 - Ranking.of(held_out.truth.positive, scores).roc_auc()
        for scores in (own, held_out.scores)
    )
    return own_errors >= _FAIR_SHARE_OF_ERRORS * usual_errors


def _is_misplaced(threshold: float, held_out: Scores, own: Scores) -> bool:
    """Say whether a threshold means something else to this model than to the others."""
    fewer, more = sorted(int(np.count_nonzero(s >= threshold)) for s in (own, held_out))
    if more - fewer <= max(2, 2 * np.sqrt(more)):
        return False
    spacing = np.median(np.diff(np.sort(-own)[fewer:more]))
    return bool(spacing <= np.ptp(own) / len(own) / _CROWDING or more > _FAR * fewer)


def _on_own_scale(held_out: HeldOut, own: Scores) -> Scores:
    """Keep each fold's held-out order, and give it the model's own scores."""
    moved = np.empty_like(own)
    # Ties are divided at random, because the rows may be sorted by class.
    mixed = np.random.default_rng(0).permutation(len(own))
    for fold in held_out.folds():
        rows = mixed[fold[mixed]]
        moved[rows[held_out.scores[rows].argsort(kind="stable")]] = np.sort(own[rows])
    return moved


def tuned_threshold(goal: Goal, held_out: HeldOut, own: Scores) -> float:
    """Choose a threshold for the model that gave these training rows the scores `own`.

    That is the best threshold for the held-out scores, unless it flags a clearly
    different number of rows under this model. That happens where many rows share
    a score, and each fold's model puts that score in a slightly different place; or
    where the scale of the scores changes from fit to fit.
    """
    usual, truth = held_out.best(goal).point.threshold, held_out.truth
    is_off = _is_misplaced(usual, truth.priority(held_out.scores), truth.priority(own))
    if not is_off or not is_like_new_rows(held_out, own):
        return usual
    # A row's place in a batch can change its last digit, so stay between two scores.
    own = own.round(_DIGITS)
    moved = truth.thresholds(_on_own_scale(held_out, own))
    threshold = safe_point(moved, goal, held_out.design_effect).point.threshold
    own = truth.priority(own)
    below = own[own < threshold].max(initial=own.min() - 10.0**-_DIGITS * 100)
    if below < usual <= threshold:
        return usual
    return float((threshold + below) / 2)


def own_flags(
    held_out: HeldOut, own: Scores, threshold: float, budget: float | None
) -> Mask:
    """Estimate what one model does at its threshold, from the rows that set it."""
    is_fair = is_like_new_rows(held_out, own)
    scores = _on_own_scale(held_out, own) if is_fair else held_out.scores
    return held_out.truth.flags(scores, threshold, budget)
