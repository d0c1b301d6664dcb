"""Sort the scores once, place the positives among them, and read off the areas."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..inputs.labels import Mask
from ..inputs.scores import labelled_scores
from .halves import WORTH_A_THREAD, on_both_halves
from .sieve import can_sieve, sieve

Counts = NDArray[np.int64]


def _sorted(scores: NDArray[Any]) -> NDArray[Any]:
    """Return a sorted copy. A large one is sorted in two halves at once."""
    if len(scores) < WORTH_A_THREAD:
        return np.sort(scores)
    ordered = np.partition(scores, len(scores) // 2)
    on_both_halves(np.ndarray.sort, ordered)
    return ordered


def run_starts(ordered: NDArray[Any]) -> Mask:
    """Mark the first value of each run of equal values in a sorted array."""
    starts = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


@dataclass(frozen=True)
class Ranking:
    """Where the positives stand among all rows.

    A *level* is a distinct score that some positive has. Levels are few when
    positives are rare, and every best threshold is one of them.
    """

    ordered: NDArray[Any]  # lowest first: every score, or those that the sieve kept
    levels: NDArray[Any]  # lowest first
    positives_at: Counts
    places: Counts  # where each level starts in `ordered`
    rows_below: Counts
    n_positive: int
    n_negative: int

    @classmethod
    def of(
        cls, positive: Mask, scores: NDArray[Any], *, whole: bool = True
    ) -> "Ranking":
        """Rank checked input. Unless `whole`, only what the levels need is sorted."""
        levels = _sorted(scores.compress(positive))
        n_positive = len(levels)
        starts = run_starts(levels)
        if starts.all():
            positives_at = np.broadcast_to(np.int64(1), n_positive)
        else:
            positives_at = np.diff(np.flatnonzero(starts), append=n_positive)
            levels = levels.compress(starts)
        is_sieved = not whole and can_sieve(scores, levels)
        kept, set_aside = sieve(scores, levels) if is_sieved else (scores, None)
        ordered = _sorted(kept)
        places = ordered.searchsorted(levels)
        below = places if set_aside is None else places + set_aside
        n_negative = len(scores) - n_positive
        return cls(ordered, levels, positives_at, places, below, n_positive, n_negative)

    def counts(self) -> tuple[Counts, Counts]:
        """Return the true and false positives when cutting at each level."""
        tp = np.cumsum(self.positives_at[::-1])[::-1]
        return tp, self.n_positive + self.n_negative - self.rows_below - tp

    def tied_negatives(self) -> tuple[NDArray[np.intp], Counts]:
        """Return the levels that negatives share, and how many share each."""
        end = self.places + self.positives_at
        # Only a level whose next row has the same score needs a second search.
        tied = np.flatnonzero(self.ordered.take(end, mode="clip") == self.levels)
        return tied, self.ordered.searchsorted(self.levels[tied], "right") - end[tied]

    def negative_bins(self) -> Counts:
        """Count the negatives below, at, between, ..., at and above the levels."""
        tied, negatives = self.tied_negatives()
        marks = np.repeat(self.n_negative - self.counts()[1], 2)
        marks[2 * tied + 1] += negatives
        return np.diff(marks, prepend=0, append=self.n_negative)

    def roc_auc(self) -> float:
        """Return the Mann-Whitney statistic, in exact integers until the division."""
        tied, negatives = self.tied_negatives()
        positives = self.positives_at
        # Twice the sum of mid-ranks, counted from a half, less what the
        # positives contribute by outranking each other.
        twice_wins = (
            2 * int(np.einsum("i,i", positives, self.rows_below))
            + int(np.einsum("i,i", positives, positives))
            + int(positives[tied] @ negatives)
            - self.n_positive**2
        )
        return twice_wins / (2 * self.n_positive * self.n_negative)

    def average_precision(self) -> float:
        """Return the mean, over positives, of the precision at their score."""
        tp, fp = self.counts()
        return float(np.sum(tp / (tp + fp) * self.positives_at) / self.n_positive)


def rank(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Hashable | None,
    *,
    whole: bool = False,
) -> Ranking:
    """Check a caller's labels and scores, and rank them."""
    return Ranking.of(*labelled_scores(y_true, y_score, pos_label), whole=whole)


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
