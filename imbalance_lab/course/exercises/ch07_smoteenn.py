"""Chapter 7."""

from typing import Any

import numpy as np
import pandas as pd
from imblearn.combine import SMOTEENN
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from .judging import Wrong, exercise, expect, five_folds, rare_table, run, unfixed


@exercise
def positives_lost(answer: Any) -> None:
    y = np.array([0, 1, 0, 1, 1, 0, 0, 1])
    for origin, lost, all_lost in [([0, 6, 1, -1, -1], 3, 5), ([2, 1, 3, 4, 7], 0, 3)]:
        expect(
            run(answer, pd.Series(y), np.array(origin)),
            lost,
            f"With the labels {y} and the origins {origin}",
            {
                "An origin of -1 marks a synthetic row, but as a position it means "
                "the last row.": lost - 1,
                "Count the positives only.": all_lost,
                "An origin of -1 marks a synthetic row. Leave those out.": y.sum()
                - y[origin].sum(),
            },
        )


@exercise
def make_sampler(answer: Any) -> None:
    X, y = rare_table(gap=1.5)

    def rows_from(ratio: float, seed: int) -> tuple[Any, Any]:
        made, labels = run(lambda: run(answer, ratio, seed).fit_resample(X, y))
        return np.asarray(made), np.bincount(labels)

    run(answer, 0.25, 0)  # so that an empty answer is reported as one
    for ratio in (0.25, 0.5):
        rows, counts = rows_from(ratio, 0)
        wanted = int(ratio * (y == 0).sum())
        if counts[1] > 2 * wanted:
            raise unfixed(
                f"a ratio of {ratio} should give {wanted} positives, "
                "and gives far more."
            )
        if counts[1] != wanted:
            raise Wrong(
                f"A ratio of {ratio} should give {wanted} positives, not {counts[1]}. "
                "ENN must still spare the minority."
            )
        if counts[0] == (y == 0).sum():
            raise Wrong("No negative was removed. Keep the cleaning stage.")
        same, other = (np.array_equal(rows, rows_from(ratio, s)[0]) for s in (0, 1))
        if other or not same:
            raise Wrong(
                "The ratio is right now, but the seed does not decide the rows. Which "
                "stage makes the random choices?"
            )
    settings = run(answer, 0.25, 0).get_params()
    if 3 not in [value for name, value in settings.items() if "k_neighbors" in name]:
        raise Wrong("The ratio and the seed work now, but SMOTE has lost its k of 3.")


@exercise
def ap_change(answer: Any) -> None:
    X, y = rare_table(300, 30)
    model, sampler = KNeighborsClassifier(), SMOTEENN(random_state=0)
    result = run(answer, model, sampler, X, y, five_folds())

    def ap(*steps: Any, rows: Any = (X, y)) -> float:
        pipeline = make_pipeline(*steps, model)
        scoring = "average_precision"
        return float(
            cross_val_score(pipeline, *rows, cv=five_folds(), scoring=scoring).mean()
        )

    plain, resampled = ap(StandardScaler()), ap(StandardScaler(), sampler)
    leaked = ap(rows=sampler.fit_resample(StandardScaler().fit_transform(X), y))
    expect(
        result,
        resampled - plain,
        "For nearest neighbours on a made-up table",
        {
            "Subtract the other way, so that a gain is positive.": plain - resampled,
            "Now subtract the plain model's AP.": resampled,
            "Both pipelines need the scaler first.": ap(sampler) - ap(),
            "The test rows were resampled. Use a pipeline.": leaked - plain,
        },
        tolerance=1e-3,
        otherwise="Put the scaler first, and take the mean of the folds' own APs.",
    )
