"""Say what to use, and what it can be expected to do."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..metrics.goals import UnreachableGoal
from ..metrics.intervals import roc_auc_interval
from ..metrics.thresholds import flag
from ..tables.dataset import Ids
from ..validation.labels import Mask
from .final_model import FinalModel
from .fitting import Scores
from .tuning import own_result

_UNREACHABLE = "The model cannot meet this floor. Lower it, or try another model."


def written_threshold(threshold: float, scores: Scores) -> str:
    """Write a threshold with the fewest digits that flag the same of these scores."""
    below = scores[scores < threshold].max(initial=-np.inf)
    above = scores[scores >= threshold].min(initial=np.inf)
    texts = (f"{threshold:.{digits}g}" for digits in range(3, 18))
    return next(text for text in texts if below < float(text) <= above)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def advice(
    row: pd.Series,
    baseline: str,
    positive: Mask,
    held_out: Scores,
    fold_of_row: Ids,
    final: Callable[[], tuple[FinalModel, Scores]],
) -> str:
    """Write the advice from the chosen strategy's row of the summary."""
    auc = roc_auc_interval(positive, held_out)
    if auc.low <= 0.5:
        return (
            f"There is no clear sign that the model beats guessing: its AUC is between "
            f"{auc.low:.2f} and {auc.high:.2f}. Find better columns or more positives."
        )
    try:
        model, own = final()
    except UnreachableGoal:
        return _UNREACHABLE
    if pd.isna(row["recall"]):
        return _UNREACHABLE
    flags = flag(own, model.threshold, model.budget)
    if not flags.any() and model.budget is not None:
        return (
            "No threshold keeps to this budget and catches a positive: too many rows "
            "share the top score. Raise the budget, or use a model with finer scores."
        )
    if not flags.any():
        return "For this goal, no threshold does better than flagging nothing."
    choice = (
        f"No remedy is clearly better, so use the {baseline}"
        if row["verdict"] == "baseline"
        else f"Use {row.name}, which is clearly better than the {baseline}"
    )
    threshold = written_threshold(model.threshold, np.append(held_out, own))
    limit = "" if model.budget is None else ", highest first, up to the budget"
    action = f"{choice}, and flag the rows that score {threshold} or more{limit}."
    if counts := own_result(
        flags, row["flagged"], positive, held_out, own, fold_of_row
    ):
        return (
            f"{action} This model differs from the mean of the folds: "
            f"expect it to flag {_percent(counts.flagged / counts.rows)} of the rows "
            f"and catch {counts.recall:.0%} of the positives, with "
            f"{counts.precision:.0%} of its alarms real. These estimates use the "
            "rows that set the threshold, so they may be a little too good."
        )
    return (
        f"{action} Tuned this way, on held-out rows, it flagged "
        f"{_percent(row['flagged'])} of the rows and caught {row['recall']:.0%} of the "
        f"positives, and {row['precision']:.0%} of its alarms were real."
    )
