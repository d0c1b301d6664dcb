"""The stratified bootstrap, at a cost that grows with the positives alone."""

from collections.abc import Hashable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .intervals import Interval, rank_for_interval, upper_tail
from .ranking import Ranking
from .tally import Counts

_METRICS = ("roc_auc", "average_precision")

# Replicates are drawn in batches of about this many counts, to stay in the cache.
_BATCH_CELLS = 2**17


def _redraw(counts: Counts, replicates: int, rng: np.random.Generator) -> Counts:
    """Redraw a class with replacement, as counts per bin: a row per replicate."""
    total, bins = int(counts.sum()), len(counts)
    if total > 8 * bins:
        return rng.multinomial(total, counts / total, size=replicates)
    # With few rows in each bin, drawing the rows themselves is quicker.
    drawn: Any = np.repeat(np.arange(bins), counts)[
        rng.integers(total, size=(replicates, total))
    ]
    drawn += bins * np.arange(replicates)[:, None]
    return np.bincount(drawn.ravel(), minlength=replicates * bins).reshape(-1, bins)


def replicates(
    ranking: Ranking, metric: str, count: int, random_state: int
) -> NDArray[Any]:
    """Return the metric of each resample.

    Negatives that lie between the same two positives are interchangeable, so a
    resample needs only how many of them it drew.
    """
    rng = np.random.default_rng(random_state)
    positives, negatives = ranking.positives_at[::-1], ranking.negative_bins()[::-1]
    occupied = negatives > 0
    # For each level, highest first: how many occupied bins lie above it, or at it too.
    above, at_or_above = np.cumsum(occupied)[:-1].reshape(-1, 2).T
    negatives = negatives[occupied]
    batch = max(1, _BATCH_CELLS // len(positives))
    values: list[Any] = []
    for start in range(0, count, batch):
        size = min(batch, count - start)
        found = _redraw(positives, size, rng)
        passed = np.zeros((size, len(negatives) + 1), dtype=np.int64)
        np.cumsum(_redraw(negatives, size, rng), axis=1, out=passed[:, 1:])
        fp = passed.take(at_or_above, axis=1)
        if metric == "roc_auc":
            twice_lost = np.einsum("ij,ij->i", found, fp + passed.take(above, axis=1))
            values.append(
                1 - twice_lost / (2 * ranking.n_positive * ranking.n_negative)
            )
        else:
            tp = np.cumsum(found, axis=1)
            precision = tp / np.maximum(tp + fp, 1)  # 0/0 only where none was found
            values.append(np.einsum("ij,ij->i", found, precision) / ranking.n_positive)
    return np.concatenate(values)


def bootstrap_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric: str = "roc_auc",
    *,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    pos_label: Hashable | None = None,
    random_state: int = 0,
) -> Interval:
    """Return a metric with its percentile interval, resampling within each class.

    With few positives or a very good model this interval is too narrow, and with
    perfect separation it is a single point. Prefer `roc_auc_interval` and
    `average_precision_interval` there.

    Parameters
    ----------
    metric
        ``"roc_auc"`` or ``"average_precision"``.

    Examples
    --------
    >>> lab.bootstrap_interval([0, 1, 0, 0, 1, 1], [1, 2, 3, 4, 5, 6]).high
    1.0
    """
    if metric not in _METRICS:
        raise ValueError(f"metric must be one of {_METRICS}, got {metric!r}.")
    if not isinstance(n_resamples, Integral) or n_resamples < 2:
        raise ValueError(
            f"n_resamples must be an integer of 2 or more, got {n_resamples!r}."
        )
    tail = upper_tail(confidence)
    ranking = rank_for_interval(y_true, y_score, pos_label)
    values = replicates(ranking, metric, n_resamples, random_state)
    return Interval(
        getattr(ranking, metric)(), *np.quantile(values, [1 - tail, tail]).tolist()
    )
