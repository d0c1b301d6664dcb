"""Place the positives among the negatives, and read off the areas."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..validation.amounts import Amounts
from ..validation.labels import Mask
from ..validation.scores import weighted_scores
from .sieve import can_sieve, sieve
from .tally import Counts, Tally
from .weighting import Bins


def bin_of(levels: NDArray[Any], scores: NDArray[Any]) -> NDArray[np.intp]:
    """Number the places below, at, between, ..., at and above the levels."""
    below = levels.searchsorted(scores)
    return np.asarray(2 * below + (levels.take(below, mode="clip") == scores))


@dataclass(frozen=True)
class Ranking:
    """Where the positives stand among the negatives.

    A *level* is a distinct score that some positive has. Levels are few when
    positives are rare, and every best threshold is one of them. With weights, every
    count is a sum of weights.
    """

    levels: NDArray[Any]  # lowest first
    positives_at: Counts
    negatives_below: Counts
    negatives_at: Counts
    n_positive: Any
    n_negative: Any
    weighted_bins: tuple[Bins, Bins] | None = None
    costs: Amounts | None = None  # of flagging nothing, then from the highest level

    @classmethod
    def of(
        cls, positive: Mask, scores: NDArray[Any], weights: Amounts | None = None
    ) -> "Ranking":
        """Rank checked input."""
        if weights is not None:
            return cls._weighted(positive, scores, weights)
        positives = Tally.of(scores.compress(positive))
        levels, n_positive = positives.values, positives.total
        if can_sieve(scores, levels):
            near, set_aside = sieve(positive, scores, levels)
            below, at = Tally.of(near).around(levels)
            below += set_aside
        else:
            below, at = Tally.of(scores[~positive]).around(levels)
        n_negative = len(scores) - n_positive
        return cls(levels, positives.counts(), below, at, n_positive, n_negative)

    @classmethod
    def _weighted(
        cls, positive: Mask, scores: NDArray[Any], weights: Amounts
    ) -> "Ranking":
        levels = np.unique(scores[positive & (weights > 0)])
        places, size = bin_of(levels, scores), 2 * len(levels) + 1
        positives, negatives = (
            Bins.of(places[rows], weights[rows], size) for rows in (positive, ~positive)
        )
        at, so_far = positives.weights[1::2], negatives.weights.cumsum()
        # The totals are added up as `counts` adds, so that a recall of 1 is exact.
        totals = float(at[::-1].cumsum()[-1]), float(so_far[-1])
        below, tied = so_far[:-1:2], negatives.weights[1::2]
        return cls(levels, at, below, tied, *totals, (positives, negatives))

    def counts(self) -> tuple[Counts, Counts]:
        """Return the true and false positives with each level as the threshold."""
        tp = np.cumsum(self.positives_at[::-1])[::-1]
        return tp, self.n_negative - self.negatives_below

    def negative_bins(self) -> Counts:
        """Count the negatives below, at, between, ..., at and above the levels."""
        marks = np.repeat(self.negatives_below, 2)
        marks[1::2] += self.negatives_at
        return np.diff(marks, prepend=0, append=self.n_negative)

    def bins(self) -> tuple[Bins, Bins]:
        """Count the positives, then the negatives, in the bins of `bin_of`."""
        if self.weighted_bins is not None:
            return self.weighted_bins
        negatives = self.negative_bins()
        positives = np.zeros_like(negatives)
        positives[1::2] = self.positives_at
        return (
            Bins(positives, positives, self.n_positive),
            Bins(negatives, negatives, self.n_negative),
        )

    def roc_auc(self) -> float:
        """Return the Mann-Whitney statistic, in exact integers until the division."""
        wins = (self.positives_at @ self.negatives_below).item()
        ties = (self.positives_at @ self.negatives_at).item()
        return min(
            1.0, float((2 * wins + ties) / (2 * self.n_positive * self.n_negative))
        )

    def average_precision(self) -> float:
        """Return the mean, over positives, of the precision at their score."""
        tp, fp = self.counts()
        return min(
            1.0, float(np.sum(tp / (tp + fp) * self.positives_at) / self.n_positive)
        )


def rank(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Hashable | None,
    sample_weight: ArrayLike | None = None,
) -> Ranking:
    """Check a caller's labels and scores, and rank them."""
    return Ranking.of(*weighted_scores(y_true, y_score, pos_label, sample_weight))


def roc_auc(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> float:
    """Return the area under the ROC curve.

    This is the chance that a random positive outscores a random negative, with
    a tie counted as a half.

    Examples
    --------
    >>> lab.roc_auc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8])
    0.875
    >>> lab.roc_auc(["ok", "fraud", "ok"], [0.2, 0.9, 0.3], pos_label="fraud")
    1.0
    """
    return rank(y_true, y_score, pos_label, sample_weight).roc_auc()


def average_precision(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> float:
    """Return the mean, over the positives, of the precision at each one's score.

    Random scores give about the share of positives; a perfect ranking gives 1.

    Examples
    --------
    >>> lab.average_precision([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6])
    0.75
    """
    return rank(y_true, y_score, pos_label, sample_weight).average_precision()
