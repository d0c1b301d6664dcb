"""Chapter 13."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from ...metrics.ranking import roc_auc
from .judging import (
    Wrong,
    exercise,
    expect,
    five_folds,
    numbers,
    rare_table,
    run,
    unfixed,
)


@exercise
def share_seen(answer: Any) -> None:
    for train, test in [([1, 1, 2, 3, 5, 5, 8], [1, 1, 1, 4, 5]), ([7, 2], [3, 3, 2])]:
        expect(
            run(answer, np.array(train), np.array(test)),
            pd.Series(test).isin(train).mean(),
            f"With the patients {train} in training and {test} in the test",
            {
                "Count rows: a patient with three rows counts three times.": np.isin(
                    np.unique(test), train
                ).mean(),
                "That is a share of the training rows.": np.isin(train, test).mean(),
            },
        )


@exercise
def selected_auc(answer: Any) -> None:
    rng = np.random.default_rng(3)
    y = pd.Series(rng.permutation(120) < 20, dtype="int64")
    noise = pd.DataFrame(rng.normal(size=(120, 2000))).add_prefix("gene ")
    on_noise = float(numbers(run(answer, noise, y, five_folds()), ()))
    if on_noise > 0.75:
        raise unfixed(f"on 2,000 features of pure noise it reports {on_noise:.2f}.")
    noise["gene 1234"] += 4 * y
    on_signal = float(numbers(run(answer, noise, y, five_folds()), ()))
    if not on_signal > 0.9:
        raise Wrong(
            f"The leak is closed, but with one useful feature among the noise it "
            f"reports only {on_signal:.2f}. Keep the selection, inside the pipeline."
        )


@exercise
def forward_aucs(answer: Any) -> None:
    X, y = rare_table(400, 80)
    model, blocks = KNeighborsClassifier(), np.repeat(range(4), [130, 70, 110, 90])

    def aucs(is_training: Any) -> list[float]:
        found = []
        for block in (1, 2, 3):
            train, test = is_training(blocks, block), blocks == block
            scores = model.fit(X[train], y[train]).predict_proba(X[test])[:, 1]
            found.append(roc_auc(y[test], scores))
        return found

    result = run(answer, model, X, y, blocks)
    expect(
        result,
        aucs(np.less),
        "For four blocks",
        {
            "The later blocks are in training. They had not happened yet.": aucs(
                np.not_equal
            ),
            "The test block is in its own training set.": aucs(np.less_equal),
            "Train on all the earlier blocks, not just the last.": aucs(
                lambda each, block: each == block - 1
            ),
        },
    )
