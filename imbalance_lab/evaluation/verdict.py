"""Decide, and say, whether any strategy differs from the plain tuned model."""

import numpy as np
import pandas as pd
from scipy import special

from ..metrics.goals import Goal

LEVEL = 0.05
PLAIN = "plain model"
UNCLEAR = "no clear difference"


def paired_differences(
    folds: pd.DataFrame, measure: str, baseline: str
) -> pd.DataFrame:
    """Return each strategy's difference from the baseline, with interval and p-value.

    The folds' training sets overlap, so their results are not independent. Nadeau
    and Bengio's correction adds test rows / training rows to the usual 1 / folds.
    """
    wide = folds.pivot(index="fold", columns="strategy", values=measure)
    wide = wide[folds["strategy"].unique()]
    differences = wide.sub(wide[baseline], axis=0)
    count = len(wide)
    error = differences.std(skipna=False) * np.sqrt(1 / count + 1 / (count - 1))
    margin = special.stdtrit(count - 1, 1 - LEVEL / 2) * error
    mean = differences.mean(skipna=False)
    statistic = (mean / error).mask(mean == 0, 0)  # 0/0 where every fold ties
    pvalues = 2 * special.stdtr(count - 1, -statistic.abs())
    return pd.DataFrame(
        {
            "difference": mean,
            "low": mean - margin,
            "high": mean + margin,
            "pvalue": holm(pvalues.drop(baseline)),
        },
        index=mean.index,
    )


def holm(pvalues: pd.Series) -> pd.Series:
    """Raise p-values to allow for how many strategies had a chance to get lucky."""
    ordered = pvalues.dropna().sort_values(kind="stable")
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)


def judged(folds: pd.DataFrame, baseline: str, goal: Goal) -> pd.DataFrame:
    """Add a verdict on the goal's value, and the largest gain still in question."""
    table = paired_differences(folds, "goal_value", baseline)
    sign = 1 if goal.higher_is_better else -1
    direction = np.where(sign * table["difference"] > 0, "better", "worse")
    verdict = pd.Series(direction, table.index).where(table["pvalue"] <= LEVEL, UNCLEAR)
    verdict[table["difference"].isna()] = "not measured"
    verdict[baseline] = "baseline"
    largest_gain = (sign * table[["low", "high"]]).max(axis=1) + 0.0
    return table.assign(largest_gain=largest_gain, verdict=verdict)


def in_words(summary: pd.DataFrame, baseline: str, goal: Goal, model: str) -> str:
    """Write a line for each strategy. `model` says what the baseline is."""
    plain = summary.loc[baseline]
    if pd.isna(plain["goal_value"]):
        return f"No verdict: the {model} has no result ({plain['note']})."
    direction = "higher" if goal.higher_is_better else "lower"
    verb = "gains" if goal.higher_is_better else "saves"
    subject = "Plain tuned model" if model == PLAIN else f"The tuned {model}"
    lines = [
        f"{subject}: {goal.quantity} {plain['goal_value']:.3f} ({direction} is better)."
    ]
    for name, row in summary.drop(baseline).iterrows():
        gain = row["largest_gain"]
        if pd.isna(gain):
            lines.append(f"{name}: not measured ({row['note']}).")
            continue
        room = f"it {verb} at most {gain:.3f}" if gain > 0 else "no gain is likely"
        lines.append(f"{name}: {row['verdict']} ({row['difference']:+.3f}); {room}.")
    return "\n".join(lines)
