"""An audit, in words for people and as a record for scripts."""

import math
from textwrap import fill
from typing import Any

from ..auditing.audit import Audit
from ..auditing.table import Labelled
from ..validation.wording import counted
from .cells import Cell, Table, amount, decimals, outcome_table, ranged, segment_table
from .records import by_row, of_segments

_MEASURES = {
    "roc_auc": ("AUC", "chance that a positive outscores a negative"),
    "average_precision": ("Average precision", "mean precision over the positives"),
    "precision": ("Precision", "share of the flags that are right"),
    "recall": ("Recall", "share of the positives caught"),
    "flagged": ("Flagged", "share of all rows"),
    "prevalence": ("Prevalence", "share of the rows that are positive"),
    "specificity": ("Specificity", "share of the negatives left alone"),
    "f1": ("F1", "precision and recall in one number"),
    "mcc": ("MCC", "correlation of flags and labels"),
    "balanced_accuracy": ("Balanced accuracy", "mean of recall and specificity"),
    "lift": ("Lift", "precision over prevalence"),
    "net_benefit": ("Net benefit", "catches per row, less the harm of false alarms"),
    "brier": ("Brier score", "mean squared error; lower is better"),
    "log_loss": ("Log loss", "lower is better"),
    "observed_over_expected": ("Observed over expected", "positives; 1 is right"),
}
_COUNTS = {
    "tp": "Positives caught",
    "fp": "False alarms",
    "fn": "Positives missed",
    "tn": "Negatives left alone",
}
CHOSEN = (
    "The threshold was chosen on this table. To avoid a bias from that, each "
    "fifth of the rows was judged at the threshold that the other rows chose."
)


def what_was_read(result: Audit, rows: Labelled, total: int) -> list[str]:
    lines = [
        f"{len(rows.y):,} rows. The positive class is {rows.y.name} = "
        f"{rows.pos_label!r}: {(rows.y == rows.pos_label).sum():,} rows."
    ]
    if unlabelled := total - len(rows.y):
        lines.append(
            f"Left out for having no target: {counted(unlabelled, 'more row')}."
        )
    if rows.subject is not None:
        lines.append(f"Rows with the same {rows.subject!r} count as related.")
    lines += [*map(str, rows.findings), *result.weighting]
    return [*lines, CHOSEN] if result.chose_threshold else lines


def measure_table(result: Audit) -> Table:
    found = result.metrics.T
    rows = [
        [Cell(*words), ranged(found[n], decimals)] for n, words in _MEASURES.items()
    ]
    rows += [[Cell(words), ranged(found[n], amount)] for n, words in _COUNTS.items()]
    return Table(["Measure", "Value"], rows)


def missing_measures(result: Audit) -> list[str]:
    return [
        f"{_MEASURES[name][0]} is undefined: {why}."
        for name, why in result.notes.items()
        if name in _MEASURES
    ]


def paired_table(result: Audit, score: str, against: str) -> Table:
    assert result.against is not None
    rows = []
    for name, row in result.against.iterrows():
        verdict = "no clear difference"
        if row["low"] * row["high"] > 0:
            is_better = (row["difference"] > 0) != (name == "brier")
            verdict = f"{score if is_better else against} is better"
        words = (
            "Recall of the top scores" if name == "recall" else _MEASURES[str(name)][0]
        )
        rows.append(
            [
                Cell(words, verdict),
                Cell(decimals(row["score"])),
                Cell(decimals(row["against"])),
                ranged(row, decimals, "difference"),
            ]
        )
    return Table(["Measure", score, against, "Difference"], rows)


def as_text(result: Audit, read: list[str], names: Any) -> str:
    """Write the audit. `names` has the columns ``score``, ``by`` and ``against``."""
    measures = measure_table(result)
    brief = Table(measures.headings, [[Cell(a.main), b] for a, b in measures.rows])
    parts: list[object] = [
        "\n".join(fill(line, 80) for line in [*read, result.rule]),
        outcome_table(result.per_thousand),
        brief,
        "\n".join(["Intervals are 95%.", *missing_measures(result)]),
    ]
    if result.segments is not None:
        parts.append(segment_table(result.segments, names.by))
    if result.against is not None:
        parts.append(paired_table(result, names.score, names.against))
    return "\n\n".join(
        map(str, [*parts, *(fill(line, 80) for line in result.cautions)])
    )


def as_record(result: Audit, rows: Labelled, total: int) -> dict[str, Any]:
    threshold, calibration = result.threshold, result.calibration
    has_own = result.chose_threshold and result.goal.row_prices
    return {
        "rows": result.rows,
        "positives": result.positives,
        "rows_without_target": total - len(rows.y),
        "target": rows.y.name,
        "pos_label": rows.pos_label,
        "goal": result.goal.aim,
        "threshold": None
        if has_own or threshold in (math.inf, -math.inf)
        else threshold,
        "rule": result.rule,
        "metrics": by_row(result.metrics),
        "notes": result.notes,
        "per_thousand": by_row(result.per_thousand),
        **of_segments(result.segments),
        "against": None if result.against is None else by_row(result.against),
        "calibration": None if calibration is None else calibration.to_dict("records"),
        "gives_probabilities": result.gives_probabilities,
        "cautions": result.cautions,
    }
