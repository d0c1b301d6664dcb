"""ROC AUC and the threshold table, beside the fastest libraries found."""

import timeit
from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import polars_ds
import rapidstats.metrics
import scors
from sklearn import metrics

import imbalance_lab as lab

from .inputs import scored_rows
from .timing import OURS, duration, peak_bytes, race, show

MILLION = 10**6


def cases() -> Iterator[tuple[str, Any, Any]]:
    y, score = scored_rows(MILLION)
    yield "10^6 rows, 1% positive", y, score
    for power in (3, 5, 7):
        yield f"10^{power} rows", *scored_rows(10**power)
    for share in (0.001, 0.1, 0.5):
        yield f"{share * 100:g}% positive", *scored_rows(MILLION, share)
    yield "100 distinct scores", y, score.round(2)
    yield "float32", y, score.astype(np.float32)
    yield "pandas", pd.Series(y), pd.Series(score)
    yield "text labels", pd.Series(np.where(y, "fraud", "ok")), score


def rounds_for(y: Any) -> int:
    return 3 if len(y) > MILLION else 21


def pos_label_of(y: Any) -> Any:
    return 1 if y.dtype.kind == "i" else "fraud"


def auc_race(y: Any, score: Any) -> dict[str, str]:
    """Every rival starts from the same labels, and converts them as it must."""
    pos_label, values = pos_label_of(y), np.asarray(score)

    def flags() -> Any:
        return np.asarray(y == pos_label)

    def with_polars_ds() -> Any:
        frame = pl.DataFrame({"y": flags().astype(np.uint32), "score": values})
        return frame.select(polars_ds.query_roc_auc("y", "score")).item()

    rivals = {
        OURS: lambda: lab.roc_auc(y, score, pos_label=pos_label),
        "scors": lambda: scors.roc_auc(flags().view(np.uint8), values),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(flags(), values),
        "polars-ds": with_polars_ds,
        "scikit-learn": lambda: metrics.roc_auc_score(flags(), values),
    }
    return race(rivals, rounds_for(y), tolerance=1e-6)


def table_race(y: Any, score: Any) -> dict[str, str]:
    pos_label, values = pos_label_of(y), np.asarray(score)

    def with_scikit_learn() -> pd.DataFrame:
        tn, fp, fn, tp, cut = metrics.confusion_matrix_at_thresholds(
            np.asarray(y == pos_label), values
        )
        columns = {"threshold": cut, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
        columns |= {
            "precision": tp / (tp + fp),
            "recall": tp / tp[-1],
            "fpr": fp / fp[-1],
        }
        return pd.DataFrame(columns | {"f1": 2 * tp / (2 * tp + fp + fn)}, copy=False)

    def with_rapidstats() -> Any:
        wanted = ["tp", "fp", "fn", "tn", "precision", "tpr", "fpr", "fbeta"]
        return rapidstats.metrics.confusion_matrix_at_thresholds(
            np.asarray(y == pos_label), values, metrics=wanted
        )

    def false_positives(table: Any) -> Any:
        if isinstance(table, pl.DataFrame):  # long, and not in order
            return table.filter(metric="fp").sort("threshold", descending=True)["value"]
        return table["fp"]

    rivals = {
        OURS: lambda: lab.threshold_table(y, score, pos_label=pos_label),
        "rapidstats": with_rapidstats,
        "scikit-learn": with_scikit_learn,
    }
    return race(rivals, rounds_for(y), false_positives)


def memory(share: float) -> dict[str, str]:
    y, score = scored_rows(10**7, share)
    size = y.nbytes + score.nbytes
    peak = size + peak_bytes(lambda: lab.roc_auc(y, score))
    return {
        "positives": f"{share:.0%}",
        "input": f"{size / 1e6:.0f} MB",
        "peak, input included": f"{peak / 1e6:.0f} MB",
        "ratio": f"{peak / size:.2f}",
    }


def main() -> None:
    for title, run in (("ROC AUC", auc_race), ("Threshold table", table_race)):
        show(title, ({"input": name} | run(y, score) for name, y, score in cases()))
    score = scored_rows(MILLION)[1]
    sorting = median(timeit.repeat(lambda: np.sort(score), number=1, repeat=9))
    show("For scale", [{"np.sort of 10^6 scores": duration(sorting)}])
    show("Memory of ROC AUC on 10^7 rows", map(memory, (0.01, 0.5)))
