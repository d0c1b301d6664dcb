"""Chapter 1."""

from typing import Any

import numpy as np
import pandas as pd

from ...metrics.confusion import Confusion, scorecard
from .judging import exercise, expect, rare_table, run


@exercise
def precision_and_recall(answer: Any) -> None:
    for tp, fp, fn in [(6, 2, 14), (1, 9, 3)]:
        counts = Confusion(tp, fp, fn, 0)
        swapped = "They are swapped. Precision divides by all that was flagged."
        expect(
            run(answer, tp, fp, fn),
            (counts.precision, counts.recall),
            f"With TP {tp}, FP {fp} and FN {fn}",
            {
                swapped: (counts.recall, counts.precision),
                "Each denominator includes the true positives.": (tp / fp, tp / fn),
            },
        )


@exercise
def share_caught(answer: Any) -> None:
    for tp, fp, fn in [(3, 1, 7), (4, 6, 1)]:
        counts = Confusion(tp, fp, fn, 20)
        poor, flag = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [tp, fp, fn, 20], axis=1)
        accuracy = "That is the accuracy. Only the poor wines count here."
        expect(
            run(answer, pd.Series(poor), pd.Series(flag)),
            counts.recall,
            f"When {tp + fp} wines are flagged and {tp} of {tp + fn} poor ones caught",
            {accuracy: (tp + 20) / counts.rows},
            bug=counts.precision,
        )


@exercise
def best_limit(answer: Any) -> None:
    X, y = rare_table()
    tried = {"a": [-3, 0.5, 1.5, 2.1, 4], "b": [-200.0, 20, 75, 150]}
    for column, limits in tried.items():
        card = scorecard(y, {str(limit): X[column] > limit for limit in limits})
        best = {
            name: limits[card[name].argmax()] for name in ("f1", "accuracy", "recall")
        }
        expect(
            run(answer, X[column], y, limits),
            best["f1"],
            f"Given the limits {limits}",
            {
                "That limit has the best accuracy. Choose by F1.": best["accuracy"],
                "That limit flags everything. Is it > the limit that you flag, and the "
                "highest F1 that you keep?": best["recall"],
                "That is the best F1. Return the limit behind it.": card["f1"].max(),
            },
        )
    expect(
        run(answer, pd.Series([1, 2, 2, 3]), pd.Series([0, 0, 0, 1]), [1, 2, 3]),
        2,
        "For the values 1, 2, 2, 3, of which only the last is poor",
        {"Flag the values above the limit, not those equal to it.": 3},
    )
