"""Place the positives among the negatives, and read off the areas."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..validation.labels import Mask
from ..validation.scores import labelled_scores
from .sieve import can_sieve, sieve
from .tally import Counts, Tally


@dataclass(frozen=True)
class Ranking:
    """Where the positives stand among the negatives.

    A *level* is a distinct score that some positive has. Levels are few when
    positives are rare, and every best threshold is one of them.
    """

    levels: NDArray[Any]  # lowest first
    positives_at: Counts
    negatives_below: Counts
    negatives_at: Counts
    n_positive: int
    n_negative: int

    @classmethod
    def of(cls, positive: Mask, scores: NDArray[Any]) -> "Ranking":
        """Rank checked input."""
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

    def counts(self) -> tuple[Counts, Counts]:
        """Return the true and false positives when cutting at each level."""
        tp = np.cumsum(self.positives_at[::-1])[::-1]
        return tp, self.n_negative - self.negatives_below

    def negative_bins(self) -> Counts:
        """Count the negatives below, at, between, ..., at and above the levels."""
        marks = np.repeat(self.negatives_below, 2)
        marks[1::2] += self.negatives_at
        return np.diff(marks, prepend=0, append=self.n_negative)

    def roc_auc(self) -> float:
        """Return the Mann-Whitney statistic, in exact integers until the division."""
        wins = int(self.positives_at @ self.negatives_below)
        ties = int(self.positives_at @ self.negatives_at)
        return (2 * wins + ties) / (2 * self.n_positive * self.n_negative)

    def average_precision(self) -> float:
        """Return the mean, over positives, of the precision at their score."""
        tp, fp = self.counts()
        return float(np.sum(tp / (tp + fp) * self.positives_at) / self.n_positive)


def rank(y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable | None) -> Ranking:
    """Check a caller's labels and scores, and rank them."""
    return Ranking.of(*labelled_scores(y_true, y_score, pos_label))


def roc_auc(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Hashable | None = None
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
    return rank(y_true, y_score, pos_label).roc_auc()


def average_precision(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Hashable | None = None
) -> float:
    """Return the mean, over the positives, of the precision at each one's score.

    Random scores give about the share of positives; a perfect ranking gives 1.

    Examples
    --------
    >>> lab.average_precision([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6])
    0.75
    """
    return rank(y_true, y_score, pos_label).average_precision()
