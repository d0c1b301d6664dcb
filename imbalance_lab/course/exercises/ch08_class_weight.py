"""Chapter 8."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_class_weight

from ...metrics.confusion import Confusion
from .judging import (
    Wrong,
    exercise,
    expect,
    five_folds,
    held_out_scores,
    numbers,
    rare_table,
    run,
)


def _by_label(weights: Any, labels: list[Any]) -> Any:
    if not isinstance(weights, dict | pd.Series) or set(weights.keys()) != set(labels):
        raise Wrong(f"Return a dictionary with the keys {labels}.")
    return numbers([weights[label] for label in labels], (len(labels),))


@exercise
def balanced_weights(answer: Any) -> None:
    cases: list[dict[Any, int]] = [{0: 16, 1: 4}, {"good": 20, "great": 4, "poor": 6}]
    for counts in cases:
        y = pd.Series(np.repeat(list(counts), list(counts.values())))
        right = compute_class_weight("balanced", classes=np.unique(y), y=y)
        expect(
            _by_label(run(answer, y), list(counts)),
            right,
            f"For the counts {counts}",
            {
                "Divide by the number of classes too.": right * len(counts),
                "There may be more than two classes.": right * len(counts) / 2,
                "The rarer a class, the heavier.": np.divide(
                    [*counts.values()], len(y)
                ),
            },
        )


@exercise
def cost_weights(answer: Any) -> None:
    for false_alarm, miss in [(5, 40), (3, 2)]:
        fine, poor = _by_label(run(answer, false_alarm, miss), [0, 1])
        expect(
            poor / fine if fine > 0 else np.nan,
            miss / false_alarm,
            f"For the weight of class 1 divided by that of class 0, when a false "
            f"alarm costs {false_alarm} and a miss {miss}",
            bug=false_alarm / miss,
        )


@exercise
def owners_bill(answer: Any) -> None:
    X, y = rare_table()

    def counts(weights: Any) -> Confusion:
        model = make_pipeline(
            StandardScaler(), LogisticRegression(class_weight=weights)
        )
        return Confusion.of(y.to_numpy() == 1, held_out_scores(model, X, y) >= 0.5)

    for weight in (4, 25):
        result = run(answer, weight, X, y, five_folds())
        right, backwards = counts({0: 1, 1: weight}), counts({0: weight, 1: 1})
        expect(
            result,
            right.fp + 10 * right.fn,
            f"At a weight of {weight}",
            {
                "It is the misses that cost 10.": 10 * right.fp + right.fn,
                "The weight changes the model; the prices stay at 1 and 10.": right.fp
                + weight * right.fn,
                "The weight belongs to class 1.": backwards.fp + 10 * backwards.fn,
            },
            otherwise="Is the scaler in the pipeline, and are you using the given "
            "folds?",
        )
