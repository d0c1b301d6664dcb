"""Choose an audit's threshold, and flag each row without that row's own say."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..metrics.goals import Goal, UnreachableGoal
from ..metrics.jackknife import design_effect
from ..metrics.margins import safe_point
from ..metrics.truth import Truth
from ..tables.dataset import Ids
from ..validation.labels import Mask
from ..validation.wording import option
from .decisions import Decisions

_FOLDS = 5


def _folds(positive: Mask, units: Ids | None) -> NDArray[Any]:
    """Deal the units of each class into folds in turn, in a shuffled order."""
    has_positive = positive if units is None else np.bincount(units, positive) > 0
    rng, folds = np.random.default_rng(0), np.empty(len(has_positive), np.int8)
    for members in (has_positive, ~has_positive):
        turns = np.arange(np.count_nonzero(members)) % _FOLDS
        folds[members] = rng.permutation(turns.astype(np.int8))
    return folds if units is None else folds[units]


def chosen(
    truth: Truth, scores: NDArray[Any], units: Ids | None, goal: Goal
) -> tuple[float, Decisions]:
    """Return the threshold of all the rows, and flags from those of other folds."""
    effect = 1.0 if units is None else design_effect(truth.positive, scores, units)

    def best(rows: Any) -> float:
        part = truth.take(rows)
        if part.positive.all() or not part.positive.any():
            raise ValueError(
                "One group holds a whole class, so a threshold cannot be chosen "
                f"without it. Give one with {option('threshold')}."
            )
        return safe_point(part.thresholds(scores[rows]), goal, effect).point.threshold

    threshold, folds = best(slice(None)), _folds(truth.positive, units)
    try:
        of_others = np.array([best(folds != fold) for fold in range(_FOLDS)])
    except UnreachableGoal as error:
        raise UnreachableGoal(
            f"The constraint rests on a few rows. Without a fifth of the table: {error}"
        ) from error
    flags = truth.priority(scores) >= of_others[folds]
    return threshold, Decisions(
        truth, scores, flags, units, truth.flags(scores, threshold)
    )
