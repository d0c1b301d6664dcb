"""A comparison's outcome, in words for people and as a record for scripts."""

import json
import math
from dataclasses import asdict
from textwrap import fill
from typing import Any

import pandas as pd

from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection
from ..evaluation.summary import COUNTS
from ..metrics.goals import UnreachableGoal
from ..tables.roles import CATEGORY, NUMBER

KEY = (
    "AP is average precision. The next two columns give the goal's value at the "
    "default cut and at a tuned one; precision and recall are at the tuned cut. All "
    "are means over five held-out folds."
)


def headline(result: Comparison) -> pd.DataFrame:
    """Return the columns that a reader needs, under short names."""
    names = {
        "roc_auc": "AUC",
        "average_precision": "AP",
        "goal_default": "default",
        "goal_value": "tuned",
        "precision": "precision",
        "recall": "recall",
    }
    return result.summary[list(names)].rename(columns=names).rename_axis(index=None)


def notes(result: Comparison) -> list[str]:
    """Explain each missing cell, and any sampler that did too little or too much."""
    remarks = result.summary["note"]
    matters = headline(result).isna().any(axis=1) | remarks.str.contains("the sampler")
    return [f"{name}: {note.rstrip('.')}." for name, note in remarks[matters].items()]


def class_sizes(result: Comparison) -> str:
    """Say what each sampler leaves of a training set."""
    sizes = result.summary[COUNTS].dropna().map("{:,.0f}".format)
    before = sizes["positives_before"] + " to " + sizes["negatives_before"]
    after = sizes["positives_after"] + " to " + sizes["negatives_after"]
    changed = "".join(f"; {name} {now}" for name, now in after[after != before].items())
    return f"Positives to negatives in training: {before.iloc[0]}{changed}."


def _threshold(result: Comparison) -> float | None:
    try:
        threshold = result.threshold()
    except UnreachableGoal:
        return None
    return threshold if math.isfinite(threshold) else None


def advice(data: Inspection, result: Comparison) -> list[str]:
    """Return the comparison's advice, and any doubt that the inspection casts on it."""
    lines = [result.advice]
    if suspects := ", ".join(map(str, data.giveaways)):
        lines.append(f"These figures rely on {suspects}: see the warning above.")
    lines += [
        f"The table {finding.rule}: see the warning above."
        for finding in data.warnings
        if finding.column is None
    ]
    return lines


def as_text(data: Inspection, result: Comparison, model: str) -> str:
    table = headline(result).to_string(float_format="{:.3f}".format, na_rep="-")
    return "\n\n".join(
        [
            f"\nModel: {model}. Goal: {result.goal.aim}.",
            table,
            "\n".join(
                fill(line, 80) for line in [KEY, class_sizes(result), *notes(result)]
            ),
            result.verdict,
            fill(" ".join(advice(data, result)), 80),
        ]
    )


def as_record(data: Inspection, result: Comparison, model: str) -> dict[str, Any]:
    used = {
        kind: [name for name, role in data.roles.items() if role == wanted]
        for kind, wanted in [("numeric", NUMBER), ("categorical", CATEGORY)]
    }
    return {
        "giveaways": dict(data.giveaways),
        "findings": [asdict(f) for f in [*data.warnings, *data.decisions]],
        "rows": len(data.y),
        "rows_without_target": data.without_target,
        "target": data.y.name,
        "pos_label": data.pos_label,
        "positives": data.positives,
        **used,
        "dropped": [name for name in data.roles if name not in data.X],
        "roles": dict(data.roles),
        "duplicates": int(data.X.duplicated().sum()),
        "splitting": result.grouping,
        "model": model,
        "goal": result.goal.aim,
        "left_out": dict(data.left_out),
        # pandas writes null for what is undefined or infinite.
        "summary": json.loads(result.summary.to_json(orient="index")),
        "verdict": result.verdict,
        "choice": result.choice,
        "threshold": _threshold(result),
        "advice": " ".join(advice(data, result)),
    }
