"""Wrote the files beside it, at commit 3e10938. They must never be written again."""

import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import imbalance_lab as lab

HERE = Path(__file__).parent
NUMBERS = ["amount", "visits", "change"]


def rows(count, seed):
    rng = np.random.default_rng(seed)
    fraud = rng.random(count) < 0.2
    X = pd.DataFrame(
        {
            "city": rng.choice(["Zürich", "Lyon", "上海", None], count),
            "amount": rng.lognormal(3 + fraud, 0.6).round(2),
            "online": rng.random(count) < 0.3 + 0.3 * fraud,
            "visits": rng.integers(0, 30, count),
            "change": rng.normal(fraud).round(3),
        }
    )
    X.loc[rng.random(count) < 0.1, "change"] = np.nan
    return X, fraud


def main():
    (X, fraud), (new, _) = rows(300, 0), rows(60, 1)
    words = np.where(fraud, "fraud", "ok")
    by_column = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["city"]), (StandardScaler(), NUMBERS)
    )
    cases = {
        "plain.pkl": (LogisticRegression(), "none", 1 * fraud),
        "smote_categories.pkl": (LogisticRegression(), "smote", words),
        "pipeline.pkl": (make_pipeline(by_column, LogisticRegression()), "ros", words),
        "forest.joblib": (
            RandomForestClassifier(4, max_depth=3),
            "class_weight",
            fraud,
        ),
        "svc.pkl": (SVC(), "rus", words),
    }
    expected = {}
    for name, (estimator, strategy, y) in cases.items():
        given, later = (
            t[NUMBERS].to_numpy() if name == "plain.pkl" else t for t in (X, new)
        )
        model = lab.compare(estimator, given, y, strategies=[strategy]).refit(strategy)
        if name.endswith(".joblib"):
            joblib.dump(model, HERE / name, compress=3)
        else:
            (HERE / name).write_bytes(pickle.dumps(model))
        expected[f"{name} label"] = model.predict(later)
        expected[f"{name} score"] = (
            model.decision_function(later)
            if name == "svc.pkl"
            else model.predict_proba(later)[:, 1]
        )
    new.to_csv(HERE / "rows.csv", index=False)
    pd.DataFrame(expected).to_csv(HERE / "predictions.csv", index=False)


if __name__ == "__main__":
    main()
