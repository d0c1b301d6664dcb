"""Chapter 14."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...metrics.calibration import correct_prior
from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def real_chance(answer: Any) -> None:
    for score, trained, true in [(0.75, 0.5, 0.1), (0.4, 0.2, 0.05)]:
        right, backwards, from_balanced = (
            correct_prior([score], trained_rate=old, true_rate=new)[0]
            for old, new in [(trained, true), (true, trained), (0.5, true)]
        )
        expect(
            run(answer, score, trained, true),
            right,
            f"For a score of {score}, moving from a prevalence of {trained} to {true}",
            {
                "Those are odds. Turn them back into a probability.": right
                / (1 - right),
                "The two prevalences are swapped.": backwards,
                "The training prevalence is not always a half.": from_balanced,
                "Multiply the odds, not the probability.": score * true / trained,
            },
        )


@exercise
def fraud_chance(answer: Any) -> None:
    X, y = rare_table()
    X /= X.std()
    right = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    for other in ("ok", "clean"):
        model = LogisticRegression().fit(X, np.where(y, "fraud", other))
        result = numbers(run(answer, model, X), right.shape)
        if np.allclose(result, 1 - right, atol=1e-3):
            if other == "ok":
                raise unfixed(
                    f'{y.mean():.0%} of the payments are "fraud" and the rest "ok", '
                    f"yet the mean probability of fraud is {result.mean():.0%}."
                )
            raise Wrong(
                'That works for "fraud" and "ok", but not for "fraud" and "clean". '
                "Look the column up in model.classes_."
            )
        expect(result, right, "As the probability of fraud", tolerance=1e-3)


@exercise
def tracked_scores(answer: Any) -> None:
    scores = np.random.default_rng(0).uniform(0.05, 0.6, 30)
    batches, rates = np.repeat([0, 1, 2], 10), [0.2, 0.5, 0.7]
    outcomes = 1 * (np.arange(30) % 10 < 10 * np.take(rates, batches))

    def corrected(assumed: list[float]) -> Any:
        return np.concatenate(
            [
                correct_prior(scores[batches == b], trained_rate=0.1, true_rate=rate)
                for b, rate in enumerate(assumed)
            ]
        )

    expect(
        run(answer, scores, outcomes, batches, 0.1),
        corrected([0.1, *rates[:-1]]),
        "For three batches",
        {
            "Each batch used its own outcomes, which come after the calls.": corrected(
                rates
            ),
            "A batch cannot know its own outcomes. Use those of the batch before.": (
                corrected([0.1, *rates[1:]])
            ),
            "Use the last batch alone, not all the earlier ones.": corrected(
                [0.1, rates[0], (rates[0] + rates[1]) / 2]
            ),
        },
    )
