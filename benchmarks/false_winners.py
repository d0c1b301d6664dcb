"""How often `compare` names a winner when the labels are pure noise."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import imbalance_lab as lab

from .timing import show

TRIALS = 200
ROWS = 400


def verdicts(model: Any, positives: int, seed: int) -> set[str]:
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(ROWS, 5)), rng.permutation(ROWS) < positives
    return set(lab.compare(model, X, y, n_jobs=1, random_state=seed).summary["verdict"])


def rates(model: Any, positives: int) -> dict[str, Any]:
    trials = Parallel(-1)(delayed(verdicts)(model, positives, s) for s in range(TRIALS))
    return {"model": repr(model), "positives": positives} | {
        f'any "{word}"': f"{sum(word in trial for trial in trials)} of {TRIALS}"
        for word in ("better", "worse")
    }


def main() -> None:
    cases = [
        (LogisticRegression(), 20),
        (LogisticRegression(), 80),
        (DecisionTreeClassifier(max_depth=4), 40),
    ]
    show(f"Verdicts on {ROWS} rows of noise", (rates(*case) for case in cases))
