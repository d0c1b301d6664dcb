"""Decide, and say, whether any candidate ranks the rows better than the baseline."""

import numpy as np
import pandas as pd

from ..metrics.goals import Goal
from .differences import LEVEL

PLAIN = "plain model"
UNCLEAR = "no clear difference"
_INTERVAL = ["difference", "low", "high"]


def judged(
    ranking: pd.DataFrame, in_goal_units: pd.DataFrame, baseline: str, goal: Goal
) -> pd.DataFrame:
    """Give a verdict on the ranking, beside the differences in the goal's value."""
    direction = np.where(ranking["difference"] > 0, "better", "worse")
    verdict = pd.Series(direction, ranking.index).where(
        ranking["pvalue"] <= LEVEL, UNCLEAR
    )
    verdict[ranking["difference"].isna()] = "not measured"
    verdict[baseline] = "baseline"
    sign = 1 if goal.higher_is_better else -1
    return (
        in_goal_units[_INTERVAL]
        .assign(largest_gain=(sign * in_goal_units[["low", "high"]]).max(axis=1) + 0.0)
        .join(ranking[_INTERVAL].add_prefix("ap_"))
        .assign(pvalue=ranking["pvalue"], verdict=verdict)
    )


def _with_interval(quantity: str, row: pd.Series, prefix: str = "") -> str:
    difference, low, high = (row[prefix + name] for name in _INTERVAL)
    if pd.isna(difference):
        return f"{quantity} not measured"
    return f"{quantity} {difference:+z.3f} ({low:+z.3f} to {high:+z.3f})"


def in_words(summary: pd.DataFrame, baseline: str, goal: Goal, model: str) -> str:
    """Write a line for each candidate. `model` says what the baseline is."""
    plain = summary.loc[baseline]
    direction = "higher" if goal.higher_is_better else "lower"
    subject = "Plain tuned model" if model == PLAIN else f"The tuned {model}"
    value = f"{goal.quantity} {plain['goal_value']:.3f} ({direction} is better)"
    if pd.isna(plain["goal_value"]):
        value = f"no {goal.quantity} ({plain['note']})"
    lines = [f"{subject}: AP {plain['average_precision']:.3f}, {value}."]
    if len(summary) > 1:
        lines.append("Each verdict is on average precision (AP). Intervals are 95%.")
    for name, row in summary.drop(baseline).iterrows():
        if pd.isna(row["ap_difference"]):
            lines.append(f"{name}: not measured ({row['note']}).")
            continue
        ranking = _with_interval("AP", row, "ap_")
        value = _with_interval(goal.quantity, row)
        lines.append(f"{name}: {row['verdict']}. {ranking}, {value}.")
    return "\n".join(lines)
