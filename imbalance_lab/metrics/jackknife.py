"""How much each row moves average precision, and how alike a group's rows are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..validation.labels import Mask
from .ranking import Ranking


def precision_without_each(positive: Mask, scores: NDArray[Any]) -> NDArray[Any]:
    """Return the average precision with each row left out in turn, in one pass.

    Leaving a row out changes the precision only at the levels at or below its score.
    A lone positive cannot be left out, so its entry is the full value.
    """
    ranking = Ranking.of(positive, scores)
    tp, fp = ranking.counts()
    at, count = ranking.positives_at, ranking.n_positive
    precision, others = tp / (tp + fp), np.maximum(tp + fp - 1, 1)
    less_negative, less_positive = tp / others, (tp - 1) / others
    level = ranking.levels.searchsorted(scores, "right")

    def total(changed: NDArray[Any]) -> NDArray[Any]:
        return np.cumsum(np.append(at @ precision, at * (changed - precision)))

    of_negative: NDArray[Any] = total(less_negative)[level] / count
    if count == 1:
        return np.asarray(np.where(positive, precision[0], of_negative))
    of_positive = total(less_positive) - np.append(0, less_positive)
    return np.asarray(np.where(positive, of_positive[level] / (count - 1), of_negative))


def row_effects(positive: Mask, scores: NDArray[Any]) -> NDArray[Any]:
    """Return numbers whose squares add up to the jackknife's variance, by class."""
    effects = -precision_without_each(positive, scores)
    for members in (positive, ~positive):
        centred = effects[members] - effects[members].mean()
        effects[members] = centred * np.sqrt(1 - 1 / len(centred))
    return effects


def design_effect(positive: Mask, scores: NDArray[Any], units: NDArray[Any]) -> float:
    """Say how many rows are worth one independent row, where a unit's rows are alike.

    It is the larger of two figures: for where the positives rank, and for which
    negatives rank among them.
    """
    if np.bincount(units).max() == 1:
        return 1.0
    cut, effect = np.quantile(scores[positive], 0.25), 1.0
    for members, values in [
        (positive, stats.rankdata(scores[positive])),
        (~positive, scores[~positive] >= cut),
    ]:
        spread = values - values.mean()
        if alone := spread @ spread:
            together = np.bincount(units[members], spread)
            effect = max(effect, together @ together / alone)
    return effect
