"""Say what to use, and what it can be expected to do."""

import numpy as np
import pandas as pd

from ..auditing.rule import flagging_rule, no_skill
from ..metrics.goals import Goal
from ..metrics.intervals import Interval
from ..metrics.margins import constraint_of
from ..validation.wording import percent
from .delivery import Delivery

_UNREACHABLE = "The model cannot meet this constraint. Relax it, or try another model."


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
        estimate, low, high = map(percent, expected.T[name].tolist())
        return f"{estimate} of {of} ({low} to {high})"

    rows = "later" if is_forward else "new"
    if pd.isna(expected["estimate"]["precision"]):
        return f"Tuned this way, it flagged nothing among the {rows} rows."
    outlook = (
        f"On {rows} rows, expect it to flag {ranged('flagged', 'the rows')} and catch "
        f"{ranged('recall', 'the positives')}, with "
        f"{ranged('precision', 'its alarms real')}."
    )
    if constraint := constraint_of(goal):
        rate, minimum = constraint
        if expected["estimate"][rate] < minimum:
            outlook += f" That is below the minimum {rate}, so do not rely on it."
    return outlook


def _against_no_model(per_thousand: pd.DataFrame) -> str:
    """Set the expected cost beside that of flagging nothing, or everything."""
    if "cost" not in per_thousand.index:
        return ""
    cost, low, high, nothing, everything = per_thousand.T["cost"] / 1000
    rule = "nothing" if nothing <= everything else "everything"
    least = min(nothing, everything)
    better = " That is no more, so do that instead." if least <= cost else ""
    return (
        f" The cost per row should be {cost:.3g} ({low:.3g} to {high:.3g}). Flagging "
        f"{rule} costs {least:.3g}.{better}"
    )


def obstacle(auc: Interval, expected: pd.DataFrame, delivery: Delivery | None) -> str:
    """Say why the model should not be used, or nothing if it can be.

    There is no `delivery` if the constraint is out of reach.
    """
    if guessing := no_skill(auc):
        return guessing
    if delivery is None or pd.isna(expected["estimate"]["recall"]):
        return _UNREACHABLE
    if delivery.tuning.truth.flags(delivery.own, delivery.model.threshold).any():
        return ""
    if delivery.model.budget is None:
        return "For this goal, no threshold does better than flagging nothing."
    return (
        "No threshold keeps to this budget and catches a positive: too many rows "
        "share the top score. Raise the budget, or use a model with finer scores."
    )


def rule(delivery: Delivery, goal: Goal) -> str:
    truth, model = delivery.tuning.truth, delivery.model
    seen = np.append(
        truth.priority(delivery.tuning.scores), truth.priority(delivery.own)
    )
    return flagging_rule(model.threshold, seen, goal, model.budget)


def outlook(
    expected: pd.DataFrame,
    per_thousand: pd.DataFrame,
    unusual: Delivery | None,
    goal: Goal,
    is_forward: bool,
) -> str:
    """Say what to expect. An `unusual` model is not like those of the folds."""
    cost = _against_no_model(per_thousand)
    if unusual is None:
        return f"{_outlook(expected, goal, is_forward)}{cost}"
    counts = unusual.counts
    return (
        "This model differs from the mean of the folds: "
        f"expect it to flag {percent(counts.flagged / counts.rows)} of the rows "
        f"and catch {counts.recall:.0%} of the positives, with "
        f"{counts.precision:.0%} of its alarms real. These estimates use the "
        "rows that set the threshold, so they may be a little too good. Its recall "
        f"should be from {percent(expected['low']['recall'])} to "
        f"{percent(expected['high']['recall'])}.{cost}"
    )
