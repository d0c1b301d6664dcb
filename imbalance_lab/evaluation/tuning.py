"""Set a model's threshold from other models' held-out scores, so that it holds."""

import numpy as np

from ..metrics.confusion import Confusion
from ..metrics.goals import Goal
from ..metrics.ranking import Ranking
from ..metrics.thresholds import best_point, flag
from ..tables.dataset import Ids
from ..validation.labels import Mask
from .fitting import Scores

# A model that makes fewer than this share of the held-out ranking errors on its own
# training rows has memorised them, and its scores there say nothing of new rows.
_FAIR_SHARE_OF_ERRORS = 0.6
_CROWDING = 10  # scores this many times closer than even spacing count as tied
_FAR = 2  # times as many rows flagged
_DIGITS = 12


def _is_like_new_rows(
    positive: Mask, held_out: Scores, own: Scores, fold_of_row: Ids
) -> bool:
    """Say whether a model's scores for its training rows are spread as new ones are."""
    # A small tree has a few steps, which each fit places anew. A forest's votes and
    # a count of neighbours have steps too, but always the same ones.
    by_fold = sum(
        len(np.unique(held_out[fold_of_row == f])) for f in np.unique(fold_of_row)
    )
    has_few_steps = len(np.unique(own)) < np.sqrt(len(own))
    if has_few_steps and len(np.unique(held_out)) > 0.7 * by_fold:
        return True
    errors = [1 - Ranking.of(positive, s).roc_auc() for s in (own, held_out)]
    return errors[0] >= _FAIR_SHARE_OF_ERRORS * errors[1]


def _is_misplaced(threshold: float, held_out: Scores, own: Scores) -> bool:
    """Say whether a threshold means something else to this model than to the others."""
    fewer, more = sorted(int(np.count_nonzero(s >= threshold)) for s in (own, held_out))
    if more - fewer <= max(2, 2 * np.sqrt(more)):
        return False
    spacing = np.median(np.diff(np.sort(-own)[fewer:more]))
    return bool(spacing <= np.ptp(own) / len(own) / _CROWDING or more > _FAR * fewer)


def _on_own_scale(held_out: Scores, own: Scores, fold_of_row: Ids) -> Scores:
    """Keep each fold's held-out order, and give it the model's own scores."""
    moved = np.empty_like(own)
    # Ties are divided at random, because the rows may be sorted by class.
    mixed = np.random.default_rng(0).permutation(len(own))
    for fold in np.unique(fold_of_row):
        rows = mixed[fold_of_row[mixed] == fold]
        moved[rows[held_out[rows].argsort(kind="stable")]] = np.sort(own[rows])
    return moved


def tuned_threshold(
    goal: Goal, positive: Mask, held_out: Scores, own: Scores, fold_of_row: Ids
) -> float:
    """Choose a threshold for the model that gave its training rows the scores `own`.

    That is the best threshold for the `held_out` scores, unless it flags a clearly
    different number of rows under this model. That happens where many rows share
    a score, and each fold's model puts that score in a slightly different place; or
    where the scale of the scores changes from fit to fit.
    """
    point = best_point(Ranking.of(positive, held_out), goal)
    is_off = _is_misplaced(point.threshold, held_out, own)
    if not is_off or not _is_like_new_rows(positive, held_out, own, fold_of_row):
        return point.threshold
    # A row's place in a batch can change its last digit, so stay between two scores.
    own = own.round(_DIGITS)
    moved = _on_own_scale(held_out, own, fold_of_row)
    threshold = best_point(Ranking.of(positive, moved), goal).threshold
    below = own[own < threshold].max(initial=own.min() - 10.0**-_DIGITS * 100)
    if below < point.threshold <= threshold:
        return point.threshold
    return float((threshold + below) / 2)


def own_result(
    flags: Mask,
    reported: float,
    positive: Mask,
    held_out: Scores,
    own: Scores,
    fold_of_row: Ids,
) -> Confusion | None:
    """Estimate a model's own result, if it flags another share than was `reported`.

    With a few large ties, folds can fall on different sides of one, and then their
    mean describes no model.
    """
    share = flags.mean()
    is_near = abs(share - reported) <= max(
        reported / 5, 3 * np.sqrt(reported / len(own))
    )
    if is_near or not _is_like_new_rows(positive, held_out, own, fold_of_row):
        return None
    moved = _on_own_scale(held_out, own, fold_of_row)
    return Confusion.of(positive, flag(moved, own[flags].min(initial=np.inf), share))
