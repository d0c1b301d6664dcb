"""Chapter 3."""

from typing import Any

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from .judging import (
    Wrong,
    exercise,
    expect,
    five_folds,
    held_out_scores,
    numbers,
    rare_table,
    run,
    unfixed,
)


@exercise
def copies_needed(answer: Any) -> None:
    for negatives, positives, ratio in [(800, 60, 0.25), (300, 20, 0.5), (90, 7, 1.0)]:
        y = np.repeat([0, 1], [negatives, positives])
        sampler = RandomOverSampler(sampling_strategy=ratio)
        added = len(sampler.fit_resample(y[:, None], y)[1]) - len(y)
        expect(
            run(answer, negatives, positives, ratio),
            added,
            f"With {negatives} negatives, {positives} positives and a ratio of {ratio}",
            {
                "That is the final count. Some are there already.": added + positives,
                "The ratio is to the negatives, not to all rows.": ratio * len(y)
                - positives,
            },
        )


@exercise
def split_and_level(answer: Any) -> None:
    X, y = rare_table()
    result = run(answer, X, y)
    if not (isinstance(result, tuple | list) and len(result) == 4):
        raise Wrong("Return four things: X_train, X_test, y_train, y_test.")
    train, test, y_train, y_test = map(numbers, result)
    if (len(train), len(test)) != (len(y_train), len(y_test)):
        raise Wrong("The rows and their labels differ in length. Check the order.")
    twins = np.isin(test, train).reshape(len(test), -1).all(axis=1).sum()
    if twins:
        raise unfixed(f"{twins} of the {len(test)} test rows are also training rows.")
    if y_test.mean() > 2 * y.mean():
        raise Wrong("The test rows were oversampled too. Leave them as they came.")
    if y_train.mean() != 0.5:
        raise Wrong(
            f"No leak now, but {y_train.mean():.0%} of the training rows are positive. "
            "They should still be balanced."
        )


@exercise
def mean_score(answer: Any) -> None:
    X, y = rare_table(2000, 100, gap=0.6)
    for ratio in (1.0, 0.3):
        result = run(answer, LogisticRegression(), X, y, ratio, five_folds())
        sampler = RandomOverSampler(sampling_strategy=ratio, random_state=0)
        model = make_pipeline(StandardScaler(), sampler, LogisticRegression())
        scores = held_out_scores(model, X, y)
        expect(
            result,
            scores.mean(),
            f"At a ratio of {ratio}",
            {
                "Either you averaged both columns of predict_proba, or you scored "
                "resampled rows; a pipeline scores only real ones.": ratio
                / (1 + ratio),
                "Take column 1 of predict_proba.": 1 - scores.mean(),
                "Average the scores, not the predictions.": np.mean(scores >= 0.5),
                "The sampler did not run.": y.mean(),
            },
            tolerance=0.015,
            otherwise="Average column 1 of cross_val_predict's probabilities.",
        )
