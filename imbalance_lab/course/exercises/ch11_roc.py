"""Chapter 11."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from ...metrics.curves import roc_points
from ...metrics.ranking import roc_auc
from .judging import Wrong, exercise, expect, rare_table, run


@exercise
def auc_by_pairs(answer: Any) -> None:
    for high, low in [([9, 5, 3], [7, 5, 3, 1]), ([2, 2], [2, 1, 8])]:
        labels = np.repeat([1, 0], [len(high), len(low)])
        right = roc_auc(labels, high + low)
        expect(
            run(answer, np.array(high), np.array(low)),
            right,
            f"For the positives {high} and the negatives {low}",
            {
                "A tie is half a win, not a loss.": np.greater.outer(high, low).mean(),
                "A tie is only half a win.": np.greater_equal.outer(high, low).mean(),
                "A win is when the positive scores higher.": 1 - right,
                "Divide by the number of pairs.": right * len(high) * len(low),
            },
        )


@exercise
def model_auc(answer: Any) -> None:
    X, y = rare_table()
    X /= X.std()
    for model in (LogisticRegression().fit(X, y), SVC().fit(X, y)):
        right = roc_auc(y, model.decision_function(X))
        try:
            result = run(answer, model, X, y)
        except Wrong as failure:
            if "predict_proba" not in str(failure):
                raise
            raise Wrong(
                "It fails on an SVC, which has no predict_proba. What gives its scores?"
            ) from failure
        expect(
            result,
            right,
            f"For a fitted {type(model).__name__}",
            {"The scores should rise with the positive class.": 1 - right},
            bug=roc_auc(y, model.predict(X)),
        )


@exercise
def recall_at(answer: Any) -> None:
    X, y = rare_table(110, 10, gap=1.2)
    scores = (X["a"] * 2).round().to_numpy()
    curve = roc_points(y, scores)
    fpr, tpr = curve["fpr"], curve["tpr"]
    for limit in (0.15, 0.3, float(fpr[3]), 0.0):
        expect(
            run(answer, y, scores, limit),
            tpr[fpr <= limit].max(),
            f"With the FPR limited to {limit:g}",
            {
                "That threshold is over the limit.": tpr[fpr > limit].min(),
                "No threshold lies between two points, so do not interpolate.": (
                    np.interp(limit, fpr, tpr)
                ),
                "An FPR exactly at the limit is allowed.": tpr[fpr < limit].max(),
            },
        )
    expect(
        run(answer, pd.Series([1, 0] * 4), np.repeat([4.0, 3, 2, 1], 2), 0.5),
        0.5,
        "For four tied pairs and a limit of 0.5",
        {"roc_curve skips points on a straight line, unless told not to.": 0.25},
    )
