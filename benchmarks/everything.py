"""Each public function with no race of its own, at its usual size and ten times it."""

import timeit
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import imbalance_lab as lab

from .inputs import mixed_table, scored_rows
from .timing import duration, show

Jobs = dict[str, Callable[[], Any]]


def on_scores(rows: int) -> Jobs:
    y, score = scored_rows(rows)
    other, db = score.round(2), duckdb.connect()
    columns = {"label": y, "score": score, "month": np.arange(rows) % 12}
    db.from_df(pd.DataFrame(columns)).create("t")
    alike = (
        "average_precision choose_threshold roc_points brier_score reliability_table "
        "roc_auc_interval average_precision_interval explore_prevalence explore_costs"
    )
    return {
        name: lambda name=name: getattr(lab, name)(y, score) for name in alike.split()
    } | {
        "scorecard": lambda: lab.scorecard(y, {"": score > 0.5}),
        "delong_test": lambda: lab.delong_test(y, score, other),
        "mean_roc_curve": lambda: lab.mean_roc_curve(
            (y[k::5], score[k::5]) for k in range(5)
        ),
        "correct_prior": lambda: lab.correct_prior(
            score, trained_rate=0.5, true_rate=0.1
        ),
        "sql_auc_by": lambda: lab.sql_auc_by(db, "t", "month"),
        "sql_query": lambda: lab.sql_query(db, "t"),
        "sql_roc_points": lambda: lab.sql_roc_points(db, "t"),
        "plot_scores": lambda: lab.plot_scores(y, score),
        "plot_thresholds": lambda: lab.plot_thresholds(y, score),
        "plot_roc": lambda: lab.plot_roc(y, score),
        "plot_precision_recall": lambda: lab.plot_precision_recall(y, score),
        "plot_reliability": lambda: lab.plot_reliability(y, score),
        "plot_fold_rocs": lambda: lab.plot_fold_rocs(
            [(y[k::5], score[k::5]) for k in range(5)]
        ),
        "plot_confusion": lambda: lab.plot_confusion(y, score > 0.5),
        "plot_class_counts": lambda: lab.plot_class_counts({"all": y}),
    }


def on_tables(rows: int, folder: str) -> Jobs:
    table, path = mixed_table(rows), Path(folder, f"{rows}.csv")
    table.to_csv(path, index=False)
    X, y = table.drop(columns="y"), table["y"] == "yes"
    plane = X[["x0", "x1"]]
    made = lab.resample(plane, y, "smote")
    result = lab.compare(LogisticRegression(), X, y, strategies=["none", "rus"])
    model = result.refit("none")
    return {
        "read_table": lambda: lab.read_table(path),
        "inspect_table": lambda: lab.inspect_table(table, "y"),
        **{
            f"resample, {s}": lambda s=s: lab.resample(X, y, s)
            for s in lab.STRATEGIES[1:6]
        },
        "refit": lambda: model.fit(X, y),  # `refit` itself remembers its first fit
        "predict": lambda: model.predict(X),
        "save_model": lambda: lab.save_model(model, path.with_suffix(".skops")),
        "load_model": lambda: lab.load_model(path.with_suffix(".skops")),
        "explore_resampling": lambda: lab.explore_resampling(plane, y),
        "plot_points": lambda: lab.plot_points(plane, y),
        "plot_resampled": lambda: lab.plot_resampled(plane, y, made),
        "plot_comparison": lambda: lab.plot_comparison(result),
    }


def on_dots(rows: int) -> Jobs:
    rng = np.random.default_rng(0)
    X, y, score = rng.normal(size=(rows, 2)), np.arange(rows) % 4 == 0, rng.random(rows)
    intervals = {str(row): (0.5, 0.4, 0.6) for row in range(rows)}
    return {
        "explore_threshold": lambda: lab.explore_threshold(y, score, roc=True),
        "explore_smote": lambda: lab.explore_smote(X, y),
        "explore_enn": lambda: lab.explore_enn(X, y),
        "plot_intervals": lambda: lab.plot_intervals(intervals),
    }


def seconds(job: Callable[[], Any]) -> float:
    """Time a job as a notebook would run it, with its picture rendered."""

    def shown() -> None:
        result = job()
        if isinstance(result, plt.Axes):
            plt.savefig(BytesIO())
            plt.close("all")
        elif isinstance(result, lab.Explorer):
            result._repr_mimebundle_()

    return min(timeit.repeat(shown, number=1, repeat=2))


def main() -> None:
    rows = []
    with TemporaryDirectory() as folder:
        kinds = [
            (on_scores, 100_000),
            (lambda n: on_tables(n, folder), 4_000),
            (on_dots, 12),
        ]
        for jobs, size in kinds:
            usual, larger = jobs(size), jobs(10 * size)
            for name in usual:
                times = [duration(seconds(each[name])) for each in (usual, larger)]
                rows.append(
                    {"function": name, "rows": f"{size:,}"}
                    | dict(zip(("time", "at ten times"), times, strict=True))
                )
    show("Everything else", rows)
    loaders = [n for n in lab.__all__ if n.startswith("load_") and n != "load_model"]
    show("The data sets", [{n: duration(seconds(getattr(lab, n))) for n in loaders}])
