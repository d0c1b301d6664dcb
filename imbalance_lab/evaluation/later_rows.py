"""Say whether later rows break the promise of shuffled folds, and how."""

import numpy as np

from ..metrics.goals import Goal, UnreachableGoal
from .comparison import Comparison
from .crossfit import Scored
from .expected import ends_of_rates
from .tuning import HeldOut

_AREAS = {"roc_auc": "AUC", "average_precision": "AP"}
_RATES = ("precision", "recall", "flagged", "goal_value")


def _at_one_threshold(later: Scored, shuffled: Scored, goal: Goal) -> str:
    """Compare at the shuffled folds' threshold, so that its own noise plays no part."""
    promise = shuffled.held_out(*shuffled.plan.tests)
    try:
        threshold = promise.best(goal).point.threshold
    except UnreachableGoal:
        return ""

    def measured(rows: HeldOut) -> dict[str, tuple[float, float, float]]:
        flags = rows.truth.flags(rows.scores, threshold)
        ends = ends_of_rates(rows.truth, flags, goal, rows.design_effect)
        return {
            n: (ends[n][-1], np.nanmin(ends[n]), np.nanmax(ends[n])) for n in _RATES
        }

    words = {"flagged": "the share flagged", "goal_value": goal.quantity}
    higher_is_bad = {"flagged": True, "goal_value": not goal.higher_is_better}
    promised = measured(promise)
    for splits in (later.plan.tests, later.plan.tests[-1:]):
        for name, (value, low, high) in measured(later.held_out(*splits)).items():
            was, least, most = promised[name]
            if low > most if higher_is_bad.get(name) else high < least:
                return (
                    f"at the same threshold, {words.get(name, name)} is {value:.3f} "
                    f"against {was:.3f}"
                )
    return ""


def how_worse(later: Comparison, shuffled: Comparison) -> str:
    """Name a figure that is clearly worse on later rows, or say nothing."""
    found, promise = later.expected["estimate"], shuffled.expected
    for row, word in _AREAS.items():
        if found[row] < promise["low"][row]:
            return f"{word} is {found[row]:.3f} against {promise['estimate'][row]:.3f}"
    plain = str(shuffled.baseline)
    runs = later._outcome.results[plain], shuffled._outcome.results[plain]
    return "" if runs[0].failure else _at_one_threshold(*runs, shuffled.goal)
