"""`audit` with ten segments, beside two libraries that bootstrap their intervals."""

import timeit
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import rapidstats
from fairlearn.metrics import MetricFrame
from sklearn.metrics import precision_score, recall_score

import imbalance_lab as lab

from .command import watched
from .inputs import scored_rows
from .timing import OURS, duration, race, show

THRESHOLD, SEGMENTS = 0.4, 10
# Far fewer than the usual 1,000, which favours the peers.
RESAMPLES = {"rapidstats": 50, "fairlearn": 5}


def _ours(y: Any, score: Any, by: Any) -> Any:
    found = lab.audit(y, score, threshold=THRESHOLD, by=by).segments
    return found["estimate"].xs("recall", level="metric")


def _rapidstats(y: Any, score: Any, by: Any) -> Any:
    peer, recalls = rapidstats.Bootstrap(RESAMPLES["rapidstats"], seed=0), []
    for rows in [by >= 0, *(by == segment for segment in range(SEGMENTS))]:
        truth, flags = y[rows] == 1, score[rows] >= THRESHOLD
        peer.roc_auc(truth, score[rows])
        recalls.append(peer.confusion_matrix(truth, flags).tpr[1])
    return recalls[1:]


def _fairlearn(y: Any, score: Any, by: Any) -> Any:
    return MetricFrame(
        metrics={"precision": precision_score, "recall": recall_score},
        y_true=y,
        y_pred=(score >= THRESHOLD).astype(int),
        sensitive_features=by,
        n_boot=RESAMPLES["fairlearn"],
        ci_quantiles=[0.025, 0.975],
        random_state=0,
    ).by_group["recall"]


def _rows(count: int) -> tuple[Any, Any, Any]:
    return *scored_rows(count), np.random.default_rng(1).integers(SEGMENTS, size=count)


def main() -> None:
    rivals = {OURS: _ours, "rapidstats": _rapidstats, "fairlearn": _fairlearn}
    table = []
    for count in (100_000, 1_000_000):
        runs = {name: partial(run, *_rows(count)) for name, run in rivals.items()}
        table.append({"rows": f"{count:,}"} | race(runs, 2, tolerance=0.05))
    show("An audit of ten segments", table)

    table = []
    for count in (1_000_000, 10_000_000):
        y, score, by = _rows(count)
        row = {"rows": f"{count:,}"}
        for name, options in {
            "given threshold": {"threshold": THRESHOLD},
            "chosen threshold": {},
            "with a second score": {"threshold": THRESHOLD, "against": score[::-1]},
        }.items():
            run = partial(lab.audit, y, score, by=by, **options)
            row[name] = duration(min(timeit.repeat(run, number=1, repeat=2)))
        table.append(row)
    show("Other audits", table)

    with TemporaryDirectory() as folder:
        columns = dict(zip(["y", "score", "by"], _rows(1_000_000), strict=True))
        pd.DataFrame(columns).to_csv(path := Path(folder, "rows.csv"), index=False)
        options = f"--target y --score score --by by --threshold {THRESHOLD}".split()
        seconds = watched("audit", path, *options)[1]
    print(f"\nThe command, from a CSV of 1,000,000 rows: {duration(seconds)}")
