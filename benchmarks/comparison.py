"""`compare` beside the same experiment written with scikit-learn alone."""

from typing import Any

import numpy as np
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import EditedNearestNeighbours, RandomUnderSampler
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    StratifiedKFold,
    TunedThresholdClassifierCV,
    cross_validate,
)
from sklearn.preprocessing import StandardScaler

import imbalance_lab as lab

from .timing import OURS, race, show


def with_scikit_learn(model: Any, X: Any, y: Any) -> Any:
    recipes = [
        [model],
        [RandomOverSampler(random_state=0), model],
        [SMOTE(random_state=0), model],
        [RandomUnderSampler(random_state=0), model],
        [EditedNearestNeighbours(), model],
        [SMOTEENN(random_state=0), model],
        [clone(model).set_params(class_weight="balanced")],
    ]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    aucs = []
    for steps in recipes:
        tuned = TunedThresholdClassifierCV(
            make_pipeline(StandardScaler(), *steps), scoring="f1", cv=4
        )
        scoring = ["roc_auc", "average_precision", "f1"]
        aucs.append(
            cross_validate(tuned, X, y, cv=folds, scoring=scoring, n_jobs=-1)[
                "test_roc_auc"
            ]
        )
    return np.ravel(aucs)


def seven_strategies(
    name: str, model: Any, X: Any, y: Any, rounds: int
) -> dict[str, str]:
    rivals = {
        OURS: lambda: lab.compare(model, X, y).folds["roc_auc"],
        "scikit-learn": lambda: with_scikit_learn(model, X, y),
    }
    return {"job": name} | race(rivals, rounds)


def main() -> None:
    wine = lab.load_wine()
    larger = make_classification(40_000, 11, weights=[0.96], random_state=0)
    jobs = [
        ("wine, logistic", LogisticRegression(), *wine, 3),
        ("wine, forest", RandomForestClassifier(random_state=0), *wine, 1),
        ("40,000 rows, logistic", LogisticRegression(), *larger, 1),
    ]
    show("Seven strategies, all cores", (seven_strategies(*job) for job in jobs))
