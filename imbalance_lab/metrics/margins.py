"""Leave room above a minimum recall or precision, so that it holds on new rows."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .goals import Goal, PrecisionAtLeast, RecallAtLeast
from .ranking import Ranking
from .thresholds import OperatingPoint, best_point, counts_by_level
from .weighting import reweighted, row_size

# The promise is one failure in ten. Most of that is kept back: the delivered model is
# not the one that gave the scores, and the best of several was chosen on them.
# Precision rises and falls, so there many thresholds have a chance to look good too.
_RISKS = {"recall": 0.03, "precision": 0.015}
_MULTIPLES = np.geomspace(1, 1000, 400)


class SafePoint(NamedTuple):
    """A threshold, and how many more positives its constraint needs to be a promise."""

    point: OperatingPoint
    missing: float = 0


def constraint_of(goal: Goal) -> tuple[str, float] | None:
    """Return the rate and the minimum of a goal's constraint, if it has one."""
    if isinstance(goal, RecallAtLeast):
        return "recall", goal.r
    return ("precision", goal.p) if isinstance(goal, PrecisionAtLeast) else None


def _lower_bound(hits: Any, misses: Any, sizes: Any, rate: str) -> Any:
    """Return Clopper and Pearson's one-sided bound on a share."""
    hits, misses = hits / sizes[0], misses / sizes[1]
    bound = np.where(hits > 0, special.betaincinv(hits, misses + 1, _RISKS[rate]), 0)
    return reweighted(bound, *sizes)


def _row_sizes(ranking: Ranking, hits: Any, misses: Any, rate: str) -> Any:
    """Return the typical weight of a hit and of a miss, at each threshold."""
    positives, negatives = ranking.bins()
    caught, alarms = (
        np.append(0, bins.squares[::-1].cumsum()[1::2])
        for bins in (positives, negatives)
    )
    squares, typical = alarms, negatives.typical
    if rate == "recall":
        squares, typical = caught[-1] - caught, positives.typical
    return np.array(
        [row_size(hits, caught, positives.typical), row_size(misses, squares, typical)]
    )


def safe_point(ranking: Ranking, goal: Goal, design_effect: float = 1) -> SafePoint:
    """Pick the best threshold whose constraint is met by a lower confidence bound.

    If there is none, pick the one that meets the constraint with the highest bound.
    """
    if not (constraint := constraint_of(goal)):
        return SafePoint(best_point(ranking, goal))
    (rate, height), counts = constraint, counts_by_level(ranking)
    wrong = counts.fn if rate == "recall" else counts.fp
    hits, misses = counts.tp / design_effect, wrong / design_effect
    sizes = _row_sizes(ranking, counts.tp, wrong, rate)
    bounds = np.where(goal.allows(counts), _lower_bound(hits, misses, sizes, rate), -1)
    if (is_safe := bounds >= height).any():
        return SafePoint(best_point(ranking, goal, is_safe))
    best = bounds.argmax()
    with_more = _lower_bound(
        hits[best] * _MULTIPLES, misses[best] * _MULTIPLES, sizes[:, best], rate
    )
    multiple = _MULTIPLES[with_more >= height].min(initial=math.inf)
    missing = float(np.ceil((multiple - 1) * ranking.bins()[0].rows))
    return SafePoint(best_point(ranking, goal, bounds == bounds[best]), missing)
