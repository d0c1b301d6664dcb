"""Whether scores can be read as probabilities, and what follows if they can."""

from collections.abc import Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..validation.amounts import Amounts
from ..validation.labels import Mask
from ..validation.scores import as_scores, check_probabilities, weighted_scores
from .intervals import proportion_interval
from .weighting import Bins, reweighted, row_size

_FEWEST_TO_HALVE = 10  # positives


def brier_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> float:
    """Return the mean squared gap between probability and outcome; lower is better.

    Examples
    --------
    >>> lab.brier_score([0, 1], [0.5, 0.75])
    0.15625
    """
    positive, scores, weights = weighted_scores(
        y_true, y_score, pos_label, sample_weight
    )
    errors = check_probabilities(scores) - positive
    return float(np.average(np.square(errors, out=errors), weights=weights))


def _hits(ordered: NDArray[Any], positives: NDArray[Any], ends: NDArray[Any]) -> Any:
    return np.diff(positives.searchsorted(ordered[ends - 1], "right"), prepend=0)


def _spread(
    ordered: NDArray[Any], positives: NDArray[Any], ends: NDArray[Any], bins: int
) -> NDArray[Any]:
    """Move the groups' ends until no group hides most of the positives."""
    crowd = max(_FEWEST_TO_HALVE, len(positives) * max(0.25, 2 / bins))
    for _ in range(2 * bins):
        hits, starts = _hits(ordered, positives, ends), np.append(0, ends[:-1])
        hits[ordered[starts] == ordered[ends - 1]] = 0  # one tie cannot be divided
        if hits[fullest := hits.argmax()] <= crowd:
            break
        middle = ordered[(starts[fullest] + ends[fullest]) // 2]
        side: Any = "left" if middle > ordered[starts[fullest]] else "right"
        ends = np.insert(ends, fullest, ordered.searchsorted(middle, side))
        if len(ends) > bins:
            hits = _hits(ordered, positives, ends)
            hits[fullest : fullest + 2] += len(positives)  # or the halves could rejoin
            ends = np.delete(ends, (hits[:-1] + hits[1:]).argmin())
    return ends


def _weighted_groups(
    tops: NDArray[Any], positive: Mask, scores: NDArray[Any], weights: Amounts
) -> tuple[Any, Any, Any, Any]:
    """Return each group's mean score, and its share of positives with both ends."""
    group = tops.searchsorted(scores)
    hits, misses = (
        Bins.of(group[rows], weights[rows], len(tops)) for rows in (positive, ~positive)
    )
    sizes = [row_size(c.weights, c.squares, c.typical) for c in (hits, misses)]
    found, total = hits.weights / sizes[0], hits.weights + misses.weights
    rows = found + misses.weights / sizes[1]
    low, high = (
        reweighted(e, *sizes) for e in proportion_interval(found / rows, rows, 0.975)
    )
    return np.bincount(group, weights * scores) / total, hits.weights / total, low, high


def reliability_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    bins: int = 10,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Group rows by score, and set each group's promise beside what happened.

    Groups hold about equal numbers of rows, since equal widths would leave most
    of them empty when positives are rare. A group that would hold over a quarter of
    the positives (or two groups' share, if that is more) is halved, and two that hold
    few are joined, so that the top scores can be told apart. Tied scores stay
    together, so there may be fewer than `bins`.

    Returns
    -------
    pandas.DataFrame
        ``rows``, the mean ``predicted`` probability, the ``observed`` share of
        positives, and the ``low`` and ``high`` ends of its 95% Wilson interval.

    Examples
    --------
    >>> lab.reliability_table([0, 0, 0, 1], [0.1, 0.1, 0.6, 0.8], bins=2).round(2)
       rows  predicted  observed   low  high
    0     2        0.1       0.0  0.00  0.66
    1     2        0.7       0.5  0.09  0.91
    """
    if not isinstance(bins, Integral) or bins < 1:
        raise ValueError(f"bins must be an integer of 1 or more, got {bins!r}.")
    positive, scores, weights = weighted_scores(
        y_true, y_score, pos_label, sample_weight
    )
    scores = check_probabilities(scores)
    ordered = np.sort(scores)
    edges = np.percentile(ordered, np.linspace(0, 1, bins + 1)[1:] * 100)
    # A tie that fills whole groups gets its own, or it would swallow its neighbours.
    crowded = edges[1:][np.diff(edges) == 0]
    ends = np.union1d(
        ordered.searchsorted(edges, "right"), ordered.searchsorted(crowded)
    )
    positives = np.sort(scores[positive])
    ends = _spread(ordered, positives, ends[ends > 0], bins)
    rows = np.diff(ends, prepend=0)
    if weights is None:
        observed = _hits(ordered, positives, ends) / rows
        low, high = proportion_interval(observed, rows, 0.975)
        predicted = np.add.reduceat(ordered, ends - rows) / rows
    else:
        predicted, observed, low, high = _weighted_groups(
            ordered[ends - 1], positive, scores, weights
        )
    return pd.DataFrame(
        {
            "rows": rows,
            "predicted": predicted,
            "observed": observed,
            "low": low,
            "high": high,
        }
    )


def correct_prior(
    y_score: ArrayLike, *, trained_rate: float, true_rate: float
) -> NDArray[Any]:
    """Move probabilities from the prevalence they were learned at to the true one.

    It multiplies the odds by the ratio of the two prior odds (Elkan, 2001). That
    is right if the scores were calibrated at `trained_rate` and each class looks
    the same in both settings. It does not repair a forest trained on copies.

    Examples
    --------
    >>> lab.correct_prior([0.5, 0.9], trained_rate=0.5, true_rate=0.1).round(2)
    array([0.1, 0.5])
    """
    for name, rate in (("trained_rate", trained_rate), ("true_rate", true_rate)):
        if not (isinstance(rate, Real) and 0 < rate < 1):
            raise ValueError(f"{name} must be a share between 0 and 1, got {rate!r}.")
    scores = check_probabilities(as_scores(y_score))
    for_positive = scores * (true_rate / trained_rate)
    return for_positive / (
        for_positive + (1 - scores) * ((1 - true_rate) / (1 - trained_rate))
    )
