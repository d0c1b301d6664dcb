"""How often `compare` names a winner when the labels are pure noise."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import imbalance_lab as lab

from .promises import small_models
from .timing import show

TRIALS = 100


def verdicts(model: Any, strategies: Any, positives: int, seed: int) -> set[str]:
    rng, rows = np.random.default_rng(seed), 10 * positives
    X, y = rng.normal(size=(rows, 5)), rng.permutation(rows) < positives
    result = lab.compare(
        model, X, y, strategies=strategies, n_jobs=1, random_state=seed
    )
    return set(result.summary["verdict"])


def rates(name: str, *case: Any) -> dict[str, Any]:
    trials = Parallel(-1)(delayed(verdicts)(*case, seed) for seed in range(TRIALS))
    return {"candidates": name, "positives": case[-1]} | {
        f'any "{word}"': f"{sum(word in trial for trial in trials)} of {TRIALS}"
        for word in ("better", "worse")
    }


def main() -> None:
    cases = [
        ("logistic, seven strategies", LogisticRegression(), None, 30),
        ("a tree, seven strategies", DecisionTreeClassifier(max_depth=4), None, 150),
        ("logistic, one challenger", LogisticRegression(), ["none", "rus"], 150),
        ("three models", small_models(), ["none"], 30),
    ]
    show("Verdicts on noise, 10% positive", (rates(*case) for case in cases))
