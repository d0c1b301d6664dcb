"""Chapter 15."""

from typing import Any

import numpy as np
from scipy import stats

from ...metrics.delong import delong_test
from ...metrics.ranking import roc_auc
from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def rows_needed(answer: Any) -> None:
    for recall, margin, prevalence in [(0.9, 0.03, 0.02), (0.5, 0.1, 0.25)]:
        positives = (2 * stats.bernoulli.std(recall) / margin) ** 2
        expect(
            run(answer, recall, margin, prevalence),
            positives / prevalence,
            f"For a recall of {recall} ± {margin} at a prevalence of {prevalence}",
            {
                "Those are the positives. How many rows hold that many?": positives,
                "The margin is squared.": positives * margin / prevalence,
                "A rarer class needs more rows.": positives * prevalence,
            },
            tolerance=0.045 * positives / prevalence,  # 1.96 may stand for 2
            otherwise="Use the chapter's formula, with its factor of 4.",
        )


def _width_of_gap_interval(answer: Any, rows: int) -> float:
    """Check one interval, and return its width as a share of DeLong's."""
    X, y = rare_table(rows, 60)
    labels, a = y.to_numpy(), X["a"].to_numpy()
    b = a + X["b"].to_numpy() / 200
    low, high = numbers(run(answer, labels, a, b), (2,))
    gap = roc_auc(labels, a) - roc_auc(labels, b)
    margin = 1.96 * gap / delong_test(labels, a, b).statistic
    if low < gap - 2.5 * margin and high > gap + 2.5 * margin:
        raise unfixed(
            f"for two almost identical models it gives {low:.3f} to {high:.3f}, "
            f"although DeLong's test finds a margin of only {margin:.3f}."
        )
    if high - low < margin:
        raise Wrong("The interval is too narrow. Draw with replacement, every time.")
    expect(
        (low, high),
        (gap - margin, gap + margin),
        "For two similar models",
        {"Subtract the second model from the first.": (-gap - margin, margin - gap)},
        tolerance=0.3 * margin,
    )
    return float((high - low) / (2 * margin))


@exercise
def gap_interval(answer: Any) -> None:
    # One bootstrap's width varies too much to tell 95% from 90%.
    if np.mean([_width_of_gap_interval(answer, 300 + n) for n in range(5)]) < 0.91:
        raise Wrong("The interval is a little narrow. At 95%, each tail holds 2.5%.")


@exercise
def textbook_coverage(answer: Any) -> None:
    for recall, positives in [(0.95, 20), (0.9, 12), (0.6, 200)]:
        found = np.arange(positives + 1)
        chance, measured = stats.binom.pmf(found, positives, recall), found / positives

        def margin(at: Any, n: int = positives) -> Any:
            return 2 * np.sqrt(at * (1 - at) / n)

        off_by = np.abs(measured - recall)
        right = chance @ (off_by <= margin(measured))
        expect(
            run(answer, recall, positives),
            right,
            f"With a true recall of {recall} and {positives} positives",
            {
                "A study does not know the true recall. Its standard error comes from "
                "the recall that it measured.": chance @ (off_by <= margin(recall)),
                "That is the share that misses.": 1 - right,
            },
            tolerance=0.04,
        )
