"""Chapter 9."""

from typing import Any

import numpy as np
from scipy import stats

from ...metrics.goals import MinCost
from ...metrics.thresholds import choose_threshold
from .judging import exercise, expect, run


@exercise
def break_even(answer: Any) -> None:
    for false_alarm, miss in [(2, 6), (30, 10)]:
        threshold = MinCost(false_alarm, miss).break_even
        expect(
            run(answer, false_alarm, miss),
            threshold,
            f"With a false alarm at {false_alarm} and a miss at {miss}",
            {
                "A more costly miss lowers the threshold.": 1 - threshold,
                "Those are the odds. Divide by both costs.": false_alarm / miss,
            },
        )


@exercise
def best_cut(answer: Any) -> None:
    scores = np.array([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9])
    for labels in ([0, 0, 0, 1, 1, 0, 1], [0, 0, 1, 1, 1, 0, 0]):
        threshold = choose_threshold(labels, scores).threshold
        place = scores.searchsorted(threshold)
        with np.errstate(invalid="ignore"):
            result = run(answer, np.array(labels), scores)
        expect(
            result,
            threshold,
            f"For the labels {labels} with the scores {scores}",
            {
                "At the top, F1 is 0/0, and argmax takes NaN for the largest.": 0.7,
                "That is one threshold too high.": scores[place + 1],
            },
            bug=scores[place - 1],
        )


@exercise
def promise_kept(answer: Any) -> None:
    for caught, positives in [(18, 20), (8, 10), (85, 100)]:

        def chance(rank: int, of: int = positives) -> float:
            # The rank-th of n uniform draws follows a beta distribution.
            return float(stats.beta.sf(0.8, rank, of - rank + 1))

        expect(
            run(answer, caught, positives),
            chance(caught),
            f"Catching {caught} of {positives} while tuning",
            {
                "That is one score too low: the highest has position 0.": chance(
                    caught + 1
                ),
                "That is one score too high.": chance(caught - 1),
            },
            tolerance=0.045,
            otherwise="Draw with rng.normal's default mean of 0, and count from the"
            " highest score.",
        )
