"""Turn held-out scores into a comparison's two tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..metrics.calibration import brier_score
from ..metrics.confusion import NOTHING_FLAGGED
from ..metrics.goals import Goal, UnreachableGoal
from .crossfit import Scored
from .plan import Round
from .tuning import tuned_threshold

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
    "flagged",
]
COUNTS = ["negatives_before", "positives_before", "negatives_after", "positives_after"]


def _sampler_note(before: tuple[int, ...], after: tuple[int, ...]) -> str:
    """Say if a sampler did nothing, or nearly erased a class."""
    if before == after:
        return "the sampler left the class sizes as they were"
    for kind, was, now in zip(("negatives", "positives"), before, after, strict=True):
        if now < min(before) / 2 or (
            now < was and now < max(after) / 4 and was == max(before)
        ):
            return f"the sampler removed most of the {kind}"
    return ""


def round_threshold(scored: Scored, each: Round, goal: Goal) -> float:
    """Set the threshold of the model that a round tests, from its tuning rows."""
    tuning = scored.held_out(*each.tuning)
    own = scored.fits[each.test.train].scores[tuning.rows]
    return tuned_threshold(goal, tuning, own)


def _round_result(scored: Scored, each: Round, goal: Goal) -> dict[str, Any]:
    """Measure one candidate on one round's test rows."""
    if scored.failure:
        return {"note": scored.failure}
    test, fit = scored.plan.rows(each.test.fold), scored.fits[each.test.train]
    truth, scores = scored.truth.take(test), fit.scores[test]
    ranking = truth.ranking(scores)
    default = truth.counts(fit.default_flags)
    row = {
        "roc_auc": ranking.roc_auc(),
        "average_precision": ranking.average_precision(),
        "f1_default": default.f_score(),
        "precision_default": default.precision,
        "recall_default": default.recall,
        "goal_default": goal.value(default),
    }
    row |= zip(COUNTS, (*fit.given, *(fit.resampled or fit.given)), strict=True)
    notes = [_sampler_note(fit.given, fit.resampled)] if fit.resampled else []
    if hasattr(scored.candidate.pipeline, "predict_proba"):
        row["brier"] = brier_score(truth.positive, scores, sample_weight=truth.weights)
    else:
        notes.append("no probabilities, so no Brier score")
    if np.isnan(default.precision):
        notes.append(f"default threshold: {NOTHING_FLAGGED}")
    try:
        threshold = round_threshold(scored, each, goal)
    except UnreachableGoal:
        notes.append("no threshold met the constraint on the tuning rows")
    else:
        tuned = truth.counts(truth.flags(scores, threshold, goal.budget))
        row |= {
            "threshold": threshold,
            "f1_tuned": tuned.f_score(),
            "precision": tuned.precision,
            "recall": tuned.recall,
            "goal_value": goal.value(tuned),
            "flagged": tuned.flagged / tuned.rows,
        }
        if np.isnan(tuned.precision):
            notes.append(f"tuned threshold: {NOTHING_FLAGGED}")
    return row | {"note": "; ".join(filter(None, notes))}


def fold_table(results: Mapping[str, Scored], goal: Goal) -> pd.DataFrame:
    """Score each candidate in each round."""
    rows = [
        {"strategy": name, "fold": number} | _round_result(scored, each, goal)
        for name, scored in results.items()
        for number, each in enumerate(scored.plan.rounds)
    ]
    table = pd.DataFrame(rows, columns=["strategy", "fold", *MEASURES, *COUNTS, "note"])
    return table.astype(dict.fromkeys(MEASURES + COUNTS, np.float64))


def _joined_notes(notes: pd.Series) -> str:
    tally = notes[notes != ""].str.split("; ").explode().value_counts(sort=False)
    return "; ".join(
        str(note) if count == len(notes) else f"{note} ({count} of {len(notes)} folds)"
        for note, count in tally.items()
    )


def summary_table(folds: pd.DataFrame, verdicts: pd.DataFrame | None) -> pd.DataFrame:
    """Average the folds, and add the verdicts if there is a baseline."""
    grouped = folds.groupby("strategy", sort=False)
    # A mean of only the folds that met the goal would flatter the strategy.
    summary = grouped[MEASURES + COUNTS].mean(skipna=False)
    summary["threshold"] = grouped["threshold"].median(skipna=False)
    summary["precision_default"] = grouped["precision_default"].mean()
    summary["precision"] = grouped["precision"].mean().where(summary["recall"].notna())
    if verdicts is not None:
        summary = summary.join(verdicts)
    return summary.assign(note=grouped["note"].agg(_joined_notes))
