"""Write down which rows to flag, and what a reader must know about doing so."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..metrics.goals import Goal, price_name
from ..metrics.intervals import Interval
from .probabilities import FEWEST_POSITIVES


def written_threshold(threshold: float, scores: NDArray[Any]) -> str:
    """Write a threshold with the fewest digits that flag the same of these scores."""
    scores = scores.astype(np.float64, copy=False)
    below = scores[scores < threshold].max(initial=-np.inf)
    above = scores[scores >= threshold].min(initial=np.inf)
    texts = (f"{threshold:.{digits}g}" for digits in range(3, 18))
    return next(text for text in texts if below < float(text) <= above)


def _own_thresholds(threshold: float, seen: NDArray[Any], prices: Any) -> str:
    """Write the rule on `priority` as one on the odds and the row's own costs."""
    alarm, miss = map(price_name, prices)
    formula, scale = "score / (1 - score)", 1.0
    if isinstance(miss, str):
        formula += f" × {miss}"
    else:
        scale /= miss
    if isinstance(alarm, str):
        formula += f" / {alarm}"
    else:
        scale *= alarm
    both = np.append(threshold, seen)
    odds = scale * both / np.maximum(1 - both, 1e-17)
    limit = written_threshold(odds[0], odds[1:])
    return (
        "Flag the rows whose risk and cost together are high enough: those where "
        f"{formula} is {limit} or more."
    )


def flagging_rule(
    threshold: float, seen: NDArray[Any], goal: Goal, budget: float | None = None
) -> str:
    """Say which rows to flag. `seen` holds what the threshold is applied to."""
    if threshold == np.inf:
        return "For this goal, no threshold does better than flagging nothing."
    if goal.row_prices:
        return _own_thresholds(threshold, seen, goal.row_prices)
    limit = "" if budget is None else ", highest first, up to the budget"
    return (
        f"Flag the rows that score {written_threshold(threshold, seen)} or more{limit}."
    )


def no_skill(auc: Interval) -> str:
    """Say so if the ranking may be no better than chance."""
    if auc.low > 0.5:
        return ""
    return (
        "There is no clear sign that the model beats guessing: its AUC is between "
        f"{auc.low:.2f} and {auc.high:.2f}. Find better columns or more positives."
    )


def few_positives(count: int) -> str:
    if count >= FEWEST_POSITIVES:
        return ""
    return f"The figures rest on only {count} positives, so their ranges are wide."


def _best_without_model(per_thousand: pd.DataFrame, against: str) -> str:
    if "cost" not in per_thousand.index:
        return ""
    cost = per_thousand.T["cost"]
    rule = str(cost[["flag_nothing", "flag_everything"]].idxmin())
    return rule.removeprefix("flag_") if cost[rule] <= cost[against] else ""


def free_rule(per_thousand: pd.DataFrame) -> str:
    """Advise flagging nothing, or everything, if that costs no more than the model."""
    rule = _best_without_model(per_thousand, "estimate")
    return rule and f"Flag {rule}: at these costs, the model does no better than that."


def cheaper_without_model(per_thousand: pd.DataFrame) -> str:
    """Say so if a rule that needs no model costs no more, or may not."""
    rule = _best_without_model(per_thousand, "high")
    return free_rule(per_thousand) or (
        rule and f"Flagging {rule} might cost no more: it is inside the model's range."
    )


def weighting(has_weights: bool, factor: float, prevalence: float) -> list[str]:
    """Say what the figures count, unless that is the table's own rows."""
    ways = ["each row counts by its weight"] if has_weights else []
    if factor != 1:
        ways.append(f"each negative stands for {factor:.3g} rows")
    if not ways:
        return []
    return [
        f"In every figure {' and '.join(ways)}, so {100 * prevalence:.3g}% of the rows "
        "are positive."
    ]
