"""A comparison's outcome, in words for people and as a record for scripts."""

import math
from dataclasses import asdict
from textwrap import fill
from typing import Any

import pandas as pd

from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection
from ..evaluation.study import Study
from ..evaluation.summary import COUNTS
from ..metrics.goals import UnreachableGoal
from ..tables.findings import GIVEAWAY
from ..tables.roles import CATEGORY, NUMBER
from .records import by_row

KEY = (
    "AP is average precision. The next two columns give the goal's value at the "
    "default threshold and at a tuned one; precision and recall are at the tuned one. "
    "All are means over the held-out folds."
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
    sizes = result.strategies[COUNTS].dropna().map("{:,.0f}".format)
    before = sizes["positives_before"] + " to " + sizes["negatives_before"]
    after = sizes["positives_after"] + " to " + sizes["negatives_after"]
    changed = "".join(f"; {name} {now}" for name, now in after[after != before].items())
    return f"Positives to negatives in training: {before.iloc[0]}{changed}."


def _threshold(result: Comparison) -> float | None:
    try:
        threshold = result.threshold()
    except UnreachableGoal:
        return None
    return (
        threshold if math.isfinite(threshold) and not result.goal.row_prices else None
    )


def advice(data: Inspection, found: Study) -> list[str]:
    """Return the comparison's advice, and any doubt that the inspection casts on it."""
    lines = [found.result.advice, *found.remarks]
    if suspects := ", ".join(map(str, found.data.giveaways)):
        lines.append(f"These figures rely on {suspects}: see the warning above.")
    lines += [
        f"The table {finding.rule}: see the warning above."
        for finding in data.warnings
        if finding.column is None
    ]
    return lines


def key(result: Comparison) -> list[str]:
    """Say how to read the table, and what it leaves out."""
    free = (
        ""
        if result.goal.budget is None
        else " The default threshold ignores the budget."
    )
    return [
        KEY + free,
        class_sizes(result),
        *notes(result),
        *result.weighting,
        *result.shortcuts,
    ]


def as_text(data: Inspection, found: Study) -> str:
    result = found.result
    table = headline(result).to_string(float_format="{:.3f}".format, na_rep="-")
    without = ", ".join(map(str, found.suspects))
    columns = f", without {without}" if without else ""
    return "\n\n".join(
        [
            "\n"
            + fill(
                f"Goal: {result.goal.aim}. Tested on {found.tested_on}{columns}.", 80
            ),
            table,
            "\n".join(fill(line, 80) for line in key(result)),
            result.verdict,
            *(fill(line, 80) for line in advice(data, found)),
        ]
    )


def as_record(data: Inspection, found: Study) -> dict[str, Any]:
    result, X = found.result, found.data.X
    others = {
        "shuffled": found.shuffled,
        "later_rows": found.later,
        "with_giveaways": found.with_suspects,
    }
    used = {
        kind: [name for name in X.columns if found.data.roles[name] == wanted]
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
        "dropped": [name for name in data.roles if name not in X],
        "roles": dict(data.roles) | dict.fromkeys(found.suspects, GIVEAWAY),
        "duplicates": int(X.duplicated().sum()),
        "splitting": result.grouping,
        "tested_on": found.tested_on,
        "model": result.model,
        "goal": result.goal.aim,
        "left_out": {**data.left_out, **result.left_out},
        "models": by_row(result.models),
        "summary": by_row(result.strategies),
        "verdict": result.verdict,
        "choice": result.strategy,
        "threshold": _threshold(result),
        "expected": by_row(result.expected),
        "per_thousand": by_row(result.per_thousand),
        "rule": result.rule,
        "gives_probabilities": result.gives_probabilities,
        "other_tests": {
            name: by_row(other.expected) for name, other in others.items() if other
        },
        "advice": " ".join(advice(data, found)),
    }
