"""How much each row moves average precision, and how alike a group's rows are."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation.amounts import Amounts
from ..validation.labels import Mask
from .ranking import Ranking


def precision_without_each(
    positive: Mask, scores: NDArray[Any], weights: Amounts | None = None
) -> NDArray[Any]:
    """Return the average precision with each row left out in turn, in one pass.

    Leaving a row out changes the precision only at the levels at or below its score.
    A lone positive cannot be left out, so its entry is the full value. Where a class's
    weights differ, the change for its mean weight is scaled to each row's.
    """
    ranking = Ranking.of(positive, scores, weights)
    tp, fp = ranking.counts()
    at, count, precision = ranking.positives_at, ranking.n_positive, tp / (tp + fp)
    hit, miss = (bins.weights.sum() / bins.rows for bins in ranking.bins())
    fewer = np.maximum(tp - hit, 0)
    less_negative = tp / (tp + np.maximum(fp - miss, 0))
    less_positive = fewer / np.where(fewer > 0, fewer + fp, 1)
    level = ranking.levels.searchsorted(scores, "right")

    def total(changed: NDArray[Any]) -> NDArray[Any]:
        return np.cumsum(np.append(at @ precision, at * (changed - precision)))

    whole = of_positive = ranking.average_precision()
    if count > hit:
        others = total(less_positive) - hit * np.append(0, less_positive)
        of_positive = others[level] / (count - hit)
    without = np.where(positive, of_positive, total(less_negative)[level] / count)
    if weights is not None:
        without = whole + (without - whole) * weights / np.where(positive, hit, miss)
    return np.asarray(without)


def row_effects(
    positive: Mask, scores: NDArray[Any], weights: Amounts | None = None
) -> NDArray[Any]:
    """Return numbers whose squares add up to the jackknife's variance, by class."""
    effects = -precision_without_each(positive, scores, weights)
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
    threshold, effect = np.quantile(scores[positive], 0.25), 1.0
    for members, values in [
        (positive, pd.Series(scores[positive]).rank().to_numpy()),
        (~positive, scores[~positive] >= threshold),
    ]:
        spread = values - values.mean()
        if alone := spread @ spread:
            together = np.bincount(units[members], spread)
            effect = max(effect, together @ together / alone)
    return effect
