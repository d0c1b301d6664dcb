"""Say what to use, and what it can be expected to do."""

import numpy as np
import pandas as pd

from ..metrics.confusion import Confusion
from ..metrics.goals import Goal, MinCost
from ..metrics.intervals import Interval
from ..validation.labels import Mask
from .delivery import Delivery
from .fitting import Scores
from .margins import floor_of

_UNREACHABLE = "The model cannot meet this floor. Lower it, or try another model."


def written_threshold(threshold: float, scores: Scores) -> str:
    """Write a threshold with the fewest digits that flag the same of these scores."""
    below = scores[scores < threshold].max(initial=-np.inf)
    above = scores[scores >= threshold].min(initial=np.inf)
    texts = (f"{threshold:.{digits}g}" for digits in range(3, 18))
    return next(text for text in texts if below < float(text) <= above)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def what_to_use(name: str, verdict: str | None, baseline: str) -> str:
    """Name the choice, and say how it stands against the baseline."""
    if verdict == "baseline":
        return f"Use the {baseline}"
    if verdict == "better":
        return f"Use {name}, which is clearly better than the {baseline}"
    if verdict is None:
        return f"Use {name}"
    return (
        f"Use {name}, which has the best expected result for this goal although it "
        f"does not rank the rows clearly better than the {baseline}"
    )


def _outlook(expected: pd.DataFrame, goal: Goal, is_forward: bool) -> str:
    def ranged(name: str, of: str) -> str:
        estimate, low, high = map(_percent, expected.T[name].tolist())
        return f"{estimate} of {of} ({low} to {high})"

    rows = "later" if is_forward else "new"
    if pd.isna(expected["estimate"]["precision"]):
        return f"Tuned this way, it flagged nothing among the {rows} rows."
    outlook = (
        f"On {rows} rows, expect it to flag {ranged('flagged', 'the rows')} and catch "
        f"{ranged('recall', 'the positives')}, with "
        f"{ranged('precision', 'its alarms real')}."
    )
    if (floor := floor_of(goal)) and expected["estimate"][floor[0]] < floor[1]:
        outlook += f" That is below the floor on {floor[0]}, so do not rely on it."
    return outlook


def _against_no_model(expected: pd.DataFrame, goal: Goal, positive: Mask) -> str:
    """Set the expected cost beside that of flagging nothing, or everything."""
    if not isinstance(goal, MinCost):
        return ""
    costs = {
        rule: goal.value(Confusion.of(positive, np.full(len(positive), flags)))
        for rule, flags in [("nothing", False), ("everything", True)]
    }
    rule = min(costs, key=costs.__getitem__)
    cost, low, high = expected.T["goal_value"].tolist()
    better = " That is no more, so do that instead." if costs[rule] <= cost else ""
    return (
        f" The cost per row should be {cost:.3g} ({low:.3g} to {high:.3g}). Flagging "
        f"{rule} costs {costs[rule]:.3g}.{better}"
    )


def advice(
    use: str,
    auc: Interval,
    expected: pd.DataFrame,
    delivery: Delivery | None,
    goal: Goal,
    tested: Mask,
    is_forward: bool,
) -> str:
    """Write the advice. `tested` marks the positives among the tested rows.

    There is no `delivery` if the floor is out of reach.
    """
    if auc.low <= 0.5:
        return (
            "There is no clear sign that the model beats guessing: its AUC is between "
            f"{auc.low:.2f} and {auc.high:.2f}. Find better columns or more "
            "positives."
        )
    if delivery is None or pd.isna(expected["estimate"]["recall"]):
        return _UNREACHABLE
    model, counts = delivery.model, delivery.counts
    if not (delivery.own >= model.threshold).any():
        if model.budget is None:
            return "For this goal, no threshold does better than flagging nothing."
        return (
            "No threshold keeps to this budget and catches a positive: too many rows "
            "share the top score. Raise the budget, or use a model with finer scores."
        )
    seen = np.append(delivery.tuning.scores, delivery.own)
    threshold = written_threshold(model.threshold, seen)
    limit = "" if model.budget is None else ", highest first, up to the budget"
    action = f"{use}. Flag the rows that score {threshold} or more{limit}."
    cost = _against_no_model(expected, goal, tested)
    if not is_forward and delivery.differs_from(expected["estimate"]["flagged"]):
        return (
            f"{action} This model differs from the mean of the folds: "
            f"expect it to flag {_percent(counts.flagged / counts.rows)} of the rows "
            f"and catch {counts.recall:.0%} of the positives, with "
            f"{counts.precision:.0%} of its alarms real. These estimates use the "
            "rows that set the threshold, so they may be a little too good. Its recall "
            f"should be from {_percent(expected['low']['recall'])} to "
            f"{_percent(expected['high']['recall'])}.{cost}"
        )
    return f"{action} {_outlook(expected, goal, is_forward)}{cost}"
