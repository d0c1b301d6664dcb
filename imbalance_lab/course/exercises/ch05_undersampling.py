"""Chapter 5."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def draws_needed(answer: Any) -> None:
    for positives, negatives, share in [(50, 1000, 0.9), (10, 70, 0.5)]:
        missed = 1 - positives / negatives
        draws = int(np.argmax(1 - missed ** np.arange(1000) >= share))
        expect(
            run(answer, positives, negatives, share),
            draws,
            f"To see {share:.0%} of {negatives:,} negatives, {positives} at a time",
            {
                "That is just too few. Round up.": draws - 1,
                "Round up to a whole number.": np.log(1 - share) / np.log(missed),
                "Draws overlap, so each finds fewer new rows than the last.": np.ceil(
                    share * negatives / positives
                ),
            },
        )


@exercise
def level_rows(answer: Any) -> None:
    y = rare_table(200, 60)[1]
    draws = [numbers(run(answer, y, seed)) for seed in (0, 1, 0)]
    for kept in draws:
        if kept.ndim != 1 or not np.isin(kept, np.arange(len(y))).all():
            raise Wrong("Return one flat array of row positions.")
        counts = np.bincount(y.to_numpy()[kept.astype(int)], minlength=2)
        if counts.tolist() != [60, 60]:
            raise Wrong(
                f"It keeps {counts[0]} negatives and {counts[1]} positives, and should "
                "keep 60 of each. Dropping repeats afterwards leaves too few."
            )
        if (distinct := len(set(kept))) < len(kept):
            raise unfixed(f"it returns {len(kept)} rows, but only {distinct} wines.")
    if set(draws[0]) == set(draws[1]) or set(draws[0]) != set(draws[2]):
        raise Wrong("The same seed should give the same draw, and another a new one.")


@exercise
def bagged_scores(answer: Any) -> None:
    X, y = rare_table(900, 60)
    X /= X.std()
    tables = X[:600], y[:600], X[600:]
    # A dummy reports the share of positives that it was trained on.
    prior = numbers(run(answer, DummyClassifier(), *tables, 4), (300,))
    expect(
        prior.mean(),
        0.5,
        "With a model that always reports its training prevalence",
        {
            "Undersample before each fit.": y[:600].mean(),
            "Divide by the number of draws.": 2,
            "Average predict_proba, not predict.": 0,
        },
    )
    votes = numbers(run(answer, KNeighborsClassifier(1), *tables, 4), (300,))
    if set(votes) <= {0, 1}:
        raise Wrong("All the draws agree on every row. Give each a seed of its own.")
    if set(votes) != {0, 0.25, 0.5, 0.75, 1}:
        raise Wrong("With draws=4, average the scores of exactly four models.")
    if np.corrcoef(votes, y[600:])[0, 1] < 0:
        raise Wrong("The scores run backwards. Take column 1 of predict_proba.")
