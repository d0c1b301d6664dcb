"""Set a model's threshold from other models' held-out scores, so that it holds."""

import numpy as np

from ..metrics.goals import Goal
from ..metrics.ranking import Ranking
from ..metrics.thresholds import best_point
from ..tables.dataset import Ids
from ..validation.labels import Mask
from .fitting import Scores

# A model that makes fewer than this share of the held-out ranking errors on its own
# training rows has memorised them, and its scores there say nothing of new rows.
_FAIR_SHARE_OF_ERRORS = 0.6
_CROWDING = 10  # scores this many times closer than even spacing count as tied
_DIGITS = 12


def _has_memorised(positive: Mask, held_out: Ranking, own: Scores) -> bool:
    errors = 1 - Ranking.of(positive, own).roc_auc()
    return errors < _FAIR_SHARE_OF_ERRORS * (1 - held_out.roc_auc())


def _misses_a_tie(own: Scores, threshold: float, expected: int) -> bool:
    """Say whether far more or fewer rows are flagged, and those share their scores."""
    flagged = int(np.count_nonzero(own >= threshold))
    if abs(flagged - expected) <= max(2, 2 * np.sqrt(expected)):
        return False
    disputed = np.sort(-own)[min(flagged, expected) : max(flagged, expected)]
    even_spacing = np.ptp(own) / len(own)
    return bool(np.median(np.diff(disputed)) <= even_spacing / _CROWDING)


def _on_own_scale(held_out: Scores, own: Scores, fold_of_row: Ids) -> Scores:
    """Keep each fold's held-out order, and give it the model's own scores."""
    moved = np.empty_like(own)
    mixed = np.random.default_rng(0).permutation(
        len(own)
    )  # rows may be sorted by class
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
    a score, and each fold's model puts that score in a slightly different place.
    """
    ranking = Ranking.of(positive, held_out)
    point = best_point(ranking, goal)
    is_off = _misses_a_tie(own, point.threshold, point.tp + point.fp)
    if not is_off or _has_memorised(positive, ranking, own):
        return point.threshold
    # A row's place in a batch can change its last digit, so stay between two scores.
    own = own.round(_DIGITS)
    moved = _on_own_scale(held_out, own, fold_of_row)
    threshold = best_point(Ranking.of(positive, moved), goal).threshold
    below = own[own < threshold].max(initial=own.min() - 10.0**-_DIGITS * 100)
    if below < point.threshold <= threshold:
        return point.threshold
    return float((threshold + below) / 2)
