"""How far ROC AUC and average precision could be from their true values."""

from collections.abc import Hashable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from .ranking import Ranking, rank
from .weighting import Bins


class Interval(NamedTuple):
    """An ``estimate``, with the ``low`` and ``high`` ends of its interval."""

    estimate: float
    low: float
    high: float


def upper_tail(confidence: float) -> float:
    """Return the quantile at which a two-sided interval ends."""
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise ValueError(
            f"confidence must be between 0 and 1, such as 0.95, got {confidence!r}."
        )
    return (1 + confidence) / 2


def check_two_of_each(positives: int, negatives: int) -> None:
    """Refuse a class of one row, whose spread cannot be measured."""
    for name, count in (("positive", positives), ("negative", negatives)):
        if count < 2:
            raise ValueError(
                f"There is only one {name}, so its class's spread cannot be "
                "estimated. At least 2 rows of each class are needed."
            )


def rank_for_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Hashable | None,
    sample_weight: ArrayLike | None = None,
) -> Ranking:
    """Check and rank a caller's scores, with enough rows to have a spread."""
    ranking = rank(y_true, y_score, pos_label, sample_weight)
    check_two_of_each(*(bins.rows for bins in ranking.bins()))
    return ranking


def _variance_of_mean(values: NDArray[np.float64], bins: Bins) -> float:
    """Return the variance of a class's weighted sum of values, over its weight."""
    spread = bins.squares @ values**2 - (bins.weights @ values) ** 2 / bins.rows
    total = float(bins.weights.sum())
    return max(0.0, float(spread / total**2 * bins.rows / (bins.rows - 1)))


def placements(ranking: Ranking) -> list[NDArray[np.float64]]:
    """Say by how much a positive, then a negative, in each bin beats the AUC."""
    positives, negatives = (bins.weights for bins in ranking.bins())
    beats, loses_to = (
        (np.cumsum(other) - other / 2) / other.sum() for other in (negatives, positives)
    )
    return [beats - ranking.roc_auc(), 1 - loses_to - ranking.roc_auc()]


def auc_variance(ranking: Ranking) -> float:
    """DeLong's variance: how much each class's rows differ in the pairs they win."""
    return sum(map(_variance_of_mean, placements(ranking), ranking.bins()))


def average_precision_variance(ranking: Ranking) -> float:
    """The delta method's variance: how much each row moves the precisions below it."""
    positives, negatives = (bins.weights for bins in ranking.bins())
    tp, fp = (np.cumsum(counts[::-1])[::-1] for counts in (positives, negatives))
    flagged = np.where(tp + fp > 0, tp + fp, 1)
    precision = tp / flagged
    lift = precision + np.cumsum(positives * (1 - precision) / flagged)
    drag = (
        np.cumsum(positives * precision / flagged) * negatives.sum() / positives.sum()
    )
    moves = lift - ranking.average_precision(), drag
    return sum(map(_variance_of_mean, moves, ranking.bins()))


def _lower_end(mean: float, variance: float, count: float, tail: float) -> float:
    """Bound a mean of `count` values from 0 to 1, as if the next one were 0.

    A small sample often misses the rare, very bad row, and then looks both too
    good and too steady. One imagined bad row corrects both. For values of 0 and 1
    alone this is Clopper and Pearson's exact bound.
    """
    if mean == 0:
        return 0.0
    size = count + 1
    centre = mean * count / size
    squares = variance * count * (count - 1) + mean * centre
    strength = max(centre * (1 - centre) * size * (size + 1) / squares - 1, 1)
    return float(
        special.betaincinv(centre * strength, (1 - centre) * strength, 1 - tail)
    )


def _interval(mean: float, variance: float, ranking: Ranking, tail: float) -> Interval:
    rarer = min(bins.effective_rows for bins in ranking.bins())
    low, mirrored = (_lower_end(m, variance, rarer, tail) for m in (mean, 1 - mean))
    return Interval(mean, min(low, mean), max(1 - mirrored, mean))


def auc_ends(ranking: Ranking, tail: float) -> Interval:
    return _interval(ranking.roc_auc(), auc_variance(ranking), ranking, tail)


def _average_precision_ends(ranking: Ranking, tail: float) -> Interval:
    area, variance = ranking.average_precision(), average_precision_variance(ranking)
    interval = _interval(area, variance, ranking, tail)
    # The worst next row may instead be a negative that outscores every positive.
    tp, fp = ranking.counts()
    worse = tp / (tp + fp + ranking.bins()[1].typical)
    spoiled = float(np.average(worse, weights=ranking.positives_at))
    low = _lower_end(area, variance, spoiled / max(area - spoiled, 1e-15), tail)
    return interval._replace(low=min(low, interval.low))


def area_intervals(
    ranking: Ranking, tail: float, design_effect: float
) -> dict[str, Interval]:
    """Return both areas, with intervals that are wider where rows are alike."""
    found = {
        "roc_auc": auc_ends(ranking, tail),
        "average_precision": _average_precision_ends(ranking, tail),
    }
    return {
        name: Interval(
            middle,
            *(min(1, max(0, middle + (e - middle) * design_effect**0.5)) for e in ends),
        )
        for name, (middle, *ends) in found.items()
    }


def roc_auc_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    confidence: float = 0.95,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> Interval:
    """Return ROC AUC with an interval that keeps its coverage when positives are few.

    The width comes from DeLong's variance. Each end then allows for one more row of
    the rarer class, ranked as badly (or as well) as it could be, so the interval
    stays open even when the sample is perfectly separated. It describes one fitted
    model, scored on independent rows.

    Examples
    --------
    >>> perfect = lab.roc_auc_interval([0] * 90 + [1] * 10, range(100))
    >>> round(perfect.low, 2), perfect.high
    (0.69, 1.0)
    """
    tail = upper_tail(confidence)
    return auc_ends(rank_for_interval(y_true, y_score, pos_label, sample_weight), tail)


def proportion_interval(
    share: ArrayLike, count: ArrayLike, tail: float
) -> tuple[Any, Any]:
    """Return Wilson's interval for a share of `count` rows."""
    share, pull = np.asarray(share), special.ndtri(tail) ** 2 / np.asarray(count)
    centre = share + pull / 2
    reach = np.sqrt(pull * (share * (1 - share) + pull / 4))
    return np.clip((centre - reach) / (1 + pull), 0, share), np.clip(
        (centre + reach) / (1 + pull), share, 1
    )


def average_precision_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    confidence: float = 0.95,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> Interval:
    """Return average precision with an interval, for this share of positives.

    It is built like `roc_auc_interval`, from the delta method's variance.

    Examples
    --------
    >>> perfect = lab.average_precision_interval([0] * 90 + [1] * 10, range(100))
    >>> round(perfect.low, 2), perfect.high
    (0.39, 1.0)
    """
    tail = upper_tail(confidence)
    ranking = rank_for_interval(y_true, y_score, pos_label, sample_weight)
    return _average_precision_ends(ranking, tail)
