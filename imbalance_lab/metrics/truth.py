"""`Truth`: each row's class, and what the row counts for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation.amounts import Amounts, check_prevalence
from ..validation.labels import Mask
from .confusion import Confusion, Priced
from .ranking import Ranking, bin_of
from .thresholds import flag
from .weighting import effective_count


def priority(scores: NDArray[Any], costs: Amounts | None) -> NDArray[Any]:
    """Return what a threshold is applied to: the scores, unless rows have own costs.

    Then it is the expected cost of leaving a row alone, as a share of that plus the
    expected cost of flagging it. Calibrated scores break even at one half.
    """
    if costs is None:
        return scores
    flagging, leaving = (1 - scores) * costs[:, 0], scores * costs[:, 1]
    return np.asarray(leaving / np.where(leaving > 0, leaving + flagging, 1))


def row_thresholds(threshold: float, costs: Amounts) -> Amounts:
    """Return the score at which each row's `priority` reaches a threshold."""
    if not 0 < threshold <= 1:
        return np.full(len(costs), np.inf if threshold > 1 else 0.0)
    flagging, leaving = threshold * costs[:, 0], (1 - threshold) * costs[:, 1]
    both = np.where(flagging > 0, flagging + leaving, 1)
    return np.asarray(np.where(costs[:, 1] > 0, flagging / both, np.inf))


def negative_weight(
    positive: Mask, weights: Amounts | None, prevalence: float | None
) -> float:
    """Say how many negatives each one stands for, if this is the real prevalence."""
    if prevalence is None:
        return 1.0
    check_prevalence(prevalence)
    negatives, positives = np.bincount(positive, weights)
    return float(positives / negatives * (1 - prevalence) / prevalence)


@dataclass(frozen=True, eq=False)
class Truth:
    """Which rows are positive, with any weights and any costs of their own."""

    positive: Mask
    weights: Amounts | None = None
    costs: Amounts | None = None  # two columns: a false alarm, and a miss

    def __len__(self) -> int:
        return len(self.positive)

    def take(self, rows: Any) -> "Truth":
        extras = (None if a is None else a[rows] for a in (self.weights, self.costs))
        return Truth(self.positive[rows], *extras)

    def with_negatives_times(self, factor: float) -> "Truth":
        if factor == 1:
            return self
        return replace(self, weights=self.each * np.where(self.positive, 1, factor))

    @property
    def each(self) -> Amounts:
        """Each row's weight, which is 1 if none was given."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def stakes(self) -> Amounts | None:
        """What a mistake on each row would add to the total cost."""
        if self.costs is None:
            return None
        return self.each * np.where(self.positive, self.costs[:, 1], self.costs[:, 0])

    @property
    def effective_positives(self) -> float:
        """How many positives of equal weight would be as much evidence."""
        return effective_count(self.each[self.positive])

    def mean(self, values: NDArray[Any]) -> float:
        return float(np.average(values, weights=self.weights))

    def ranking(self, scores: NDArray[Any]) -> Ranking:
        return Ranking.of(self.positive, scores, self.weights)

    def priority(self, scores: NDArray[Any]) -> NDArray[Any]:
        return priority(scores, self.costs)

    def thresholds(self, scores: NDArray[Any]) -> Ranking:
        """Rank the rows by `priority`, with the total cost at each threshold."""
        ranking = self.ranking(ordered := self.priority(scores))
        if (stakes := self.stakes) is None:
            return ranking
        places, size = bin_of(ranking.levels, ordered), 2 * len(ranking.levels) + 1
        saving = np.bincount(places, np.where(self.positive, stakes, -stakes), size)
        saved = np.append(0, saving[::-1].cumsum()[1::2])
        return replace(ranking, costs=stakes[self.positive].sum() - saved)

    def flags(
        self, scores: NDArray[Any], threshold: float, budget: float | None = None
    ) -> Mask:
        return flag(self.priority(scores), threshold, budget, self.weights)

    def counts(self, flags: Mask) -> Confusion:
        counts = Confusion.of(self.positive, flags, self.weights)
        if (stakes := self.stakes) is None:
            return counts
        return Priced(**vars(counts), cost=float(stakes[flags != self.positive].sum()))
