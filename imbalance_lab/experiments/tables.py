"""Turn held-out scores into a comparison's two tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..inputs.labels import Mask
from ..measures.calibration import brier_score
from ..measures.confusion import NOTHING_FLAGGED, Confusion
from ..measures.goals import Goal, UnreachableGoal
from ..measures.ranking import Ranking
from ..measures.thresholds import best_point
from .crossfit import HeldOut
from .folds import Folds
from .verdict import judged

MEASURES = [
    "roc_auc",
    "average_precision",
    "brier",
    "f1_default",
    "precision_default",
    "recall_default",
    "goal_default",
    "threshold",
    "f1_tuned",
    "precision",
    "recall",
    "goal_value",
]


def _fold_row(
    held_out: HeldOut,
    fold: int,
    test: Mask,
    positive: Mask,
    goal: Goal,
    is_probability: bool,
) -> dict[str, Any]:
    if held_out.failure:
        return {"note": f"failed: {held_out.failure}"}
    truth, scores = positive[test], held_out.scores[fold, test]
    ranking = Ranking.of(truth, scores)
    default = Confusion.of(truth, held_out.default_flags[test])
    row = {
        "roc_auc": ranking.roc_auc(),
        "average_precision": ranking.average_precision(),
        "f1_default": default.f_score(),
        "precision_default": default.precision,
        "recall_default": default.recall,
        "goal_default": goal.value(default),
    }
    notes = []
    if is_probability:
        row["brier"] = brier_score(truth, scores)
    else:
        notes.append("no probabilities, so no Brier score")
    if np.isnan(default.precision):
        notes.append(f"default cut: {NOTHING_FLAGGED}")
    try:
        tuning = Ranking.of(positive[~test], held_out.scores[fold, ~test])
        threshold = best_point(tuning, goal).threshold
    except UnreachableGoal:
        notes.append("no threshold met the floor on the tuning rows")
    else:
        tuned = Confusion.of(truth, scores >= threshold)
        row |= {
            "threshold": threshold,
            "f1_tuned": tuned.f_score(),
            "precision": tuned.precision,
            "recall": tuned.recall,
            "goal_value": goal.value(tuned),
        }
        if np.isnan(tuned.precision):
            notes.append(f"tuned cut: {NOTHING_FLAGGED}")
    return row | {"note": "; ".join(notes)}


def fold_table(
    results: Mapping[str, HeldOut],
    positive: Mask,
    folds: Folds,
    goal: Goal,
    is_probability: bool,
) -> pd.DataFrame:
    """Score each strategy on each outer fold."""
    rows = [
        {"strategy": name, "fold": fold}
        | _fold_row(
            held_out, fold, folds.of_row == fold, positive, goal, is_probability
        )
        for name, held_out in results.items()
        for fold in range(folds.count)
    ]
    table = pd.DataFrame(rows, columns=["strategy", "fold", *MEASURES, "note"])
    return table.astype(dict.fromkeys(MEASURES, np.float64))


def _joined_notes(notes: pd.Series) -> str:
    tally = notes[notes != ""].str.split("; ").explode().value_counts(sort=False)
    return "; ".join(
        str(note) if count == len(notes) else f"{note} ({count} of {len(notes)} folds)"
        for note, count in tally.items()
    )


def summary_table(
    folds: pd.DataFrame, baseline: str | None, goal: Goal
) -> pd.DataFrame:
    """Average the folds, and set each strategy against the baseline if there is one."""
    grouped = folds.groupby("strategy", sort=False)
    # A mean of only the folds that met the goal would flatter the strategy.
    summary = grouped[MEASURES].mean(skipna=False)
    summary["threshold"] = grouped["threshold"].median(skipna=False)
    summary["precision_default"] = grouped["precision_default"].mean()
    summary["precision"] = grouped["precision"].mean().where(summary["recall"].notna())
    if baseline is not None:
        summary = summary.join(judged(folds, baseline, goal))
    return summary.assign(note=grouped["note"].agg(_joined_notes))
