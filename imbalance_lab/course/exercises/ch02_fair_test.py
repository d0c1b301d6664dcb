"""Chapter 2."""

from typing import Any

import numpy as np
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ...metrics.ranking import average_precision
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
def ap_of_ranking(answer: Any) -> None:
    for ranked in ([0, 1, 1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1]):
        places = np.arange(1, len(ranked) + 1)
        right = average_precision(ranked, -places)
        expect(
            run(answer, np.array(ranked)),
            right,
            f"For {ranked}",
            {
                "Note the precision at poor wines only, not at every wine.": np.mean(
                    np.cumsum(ranked) / places
                ),
                "Divide by the number of poor wines.": right * np.mean(ranked),
                "The list starts at the highest score.": average_precision(
                    ranked, places
                ),
            },
        )


@exercise
def panel_precision(answer: Any) -> None:
    sampler = RandomUnderSampler(random_state=0)
    model = make_pipeline(StandardScaler(), sampler, LogisticRegression())
    for rows in (3000, 1500):
        X, y = rare_table(rows, 120, gap=0.8)
        got = float(numbers(run(answer, X, y, five_folds()), ()))
        right = y[held_out_scores(model, X, y) >= 0.5].mean()
        case = f"a table that is {y.mean():.0%} positive"
        if got > 0.7:
            raise unfixed(
                f"on {case} it reports {got:.2f}, but that model's precision on new "
                f"rows is about {right:.2f}. Which rows is it tested on?"
            )
        if got > 0.35:
            raise Wrong(
                f"It reports {got:.2f}, as if there were no sampler. Keep "
                "undersampling, but as a step of the pipeline."
            )
        expect(got, right, f"On {case}", tolerance=0.25 * right)


@exercise
def split_aps(answer: Any) -> None:
    X, y = rare_table()
    model, seeds = make_pipeline(StandardScaler(), LogisticRegression()), [3, 4, 5]

    def aps(seed: int, stratify: Any) -> tuple[float, float, float]:
        train, test, y_train, y_test = train_test_split(
            X, y, test_size=0.3, stratify=stratify, random_state=seed
        )
        model.fit(train, y_train)
        return (
            average_precision(y_test, model.predict_proba(test)[:, 1]),
            average_precision(y_test, model.predict(test)),
            average_precision(y_train, model.predict_proba(train)[:, 1]),
        )

    result = run(answer, model, X, y, seeds)
    right, of_flags, of_training = np.transpose([aps(seed, y) for seed in seeds])
    expect(
        result,
        right,
        f"For the seeds {seeds}",
        {
            "AP judges scores. Use predict_proba, not predict.": of_flags,
            "Those are the training rows. Score the test rows.": of_training,
            "Pass stratify=y to the split.": [aps(seed, None)[0] for seed in seeds],
        },
    )
