"""Say what to use, and what it can be expected to do."""

import math
from collections.abc import Callable

import pandas as pd

from ..metrics.goals import UnreachableGoal
from ..metrics.intervals import roc_auc_interval
from ..validation.labels import Mask
from .crossfit import Scores


def advice(
    row: pd.Series, positive: Mask, scores: Scores, threshold: Callable[[], float]
) -> str:
    """Write the advice from the chosen strategy's row of the summary."""
    auc = roc_auc_interval(positive, scores)
    if auc.low <= 0.5:
        return (
            f"There is no clear sign that the model beats guessing: its AUC is between "
            f"{auc.low:.2f} and {auc.high:.2f}. Find better columns or more positives."
        )
    try:
        cut = threshold()
    except UnreachableGoal:
        cut = math.nan
    if pd.isna(row["recall"]) or math.isnan(cut):
        return "The model cannot meet this floor. Lower it, or try another model."
    if math.isinf(cut):
        return "For this goal, no cut does better than flagging nothing."
    choice = (
        "No remedy is clearly better, so use the plain model"
        if row["verdict"] == "baseline"
        else f"Use {row.name}, which is clearly better than the plain model"
    )
    return (
        f"{choice}, and flag the rows that score {cut:.3g} or more. Tuned this way, "
        f"on held-out rows, it caught {row['recall']:.0%} of the positives, and "
        f"{row['precision']:.0%} of its alarms were real."
    )
