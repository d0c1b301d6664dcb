"""Chapter 16."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...evaluation.differences import LEVEL, holm, paired_differences
from .judging import exercise, expect, run


@exercise
def corrected_interval(answer: Any) -> None:
    for gaps in ([0.02, -0.01, 0.05, 0.0, 0.03], [0.1, 0.04, 0.07]):
        count = len(gaps)
        folds = pd.DataFrame({"none": 0.0, "other": gaps}).rename_axis("fold")
        folds = folds.reset_index().melt("fold", var_name="strategy")
        table = paired_differences(folds, "value", "none")
        right = table[["low", "high"]].to_numpy()[1]
        middle, reach = np.mean(gaps), right - np.mean(gaps)
        of_five = np.std(gaps, ddof=1) * np.sqrt(1 / 5 + 1 / 4)
        expect(
            run(answer, pd.Series(gaps)),
            right,
            f"For the gaps {gaps}",
            {
                "That is the textbook interval, with no allowance for shared training "
                "rows.": stats.t.interval(0.95, count - 1, middle, stats.sem(gaps)),
                "np.std needs ddof=1 here.": middle + reach * np.sqrt(1 - 1 / count),
                "There are not always five folds.": stats.t.interval(
                    0.95, 4, middle, of_five
                ),
            },
            otherwise="Both fractions, and the degrees of freedom, depend on the "
            "number of folds.",
        )


@exercise
def holm_winners(answer: Any) -> None:
    cases = [[0.03, 0.02, 0.04], [0.3, 0.001, 0.02, 0.012], [0.02, 0.001, 0.045]]
    for pvalues in cases:
        p = pd.Series(pvalues)
        bars = LEVEL / np.arange(len(p), 0, -1)
        expect(
            run(answer, p.to_numpy()),
            (holm(p) <= LEVEL).sum(),
            f"For the p-values {pvalues}",
            {
                "That gives them all the strictest limit. It rises after each "
                "success.": (p < bars[0]).sum(),
                "That makes no correction at all.": (p < LEVEL).sum(),
            },
            bug=(np.sort(p) < bars).sum(),
        )


@exercise
def promised_and_kept(answer: Any) -> None:
    for seed, choosing, lead in [(0, [0, 1, 2], 0), (1, [1, 4], 0.35)]:
        values = np.random.default_rng(seed).uniform(0.2, 0.6, (5, 4))
        values[:, 0] += lead
        f1 = pd.DataFrame(values, columns=["none", "ros", "smote", "rus"])
        gains = values[:, 1:] - values[:, :1]
        parts = choosing, np.setdiff1d(range(5), choosing)
        early, late = (gains[part].mean(axis=0) for part in parts)
        winner = early.argmax()
        expect(
            run(answer, f1, choosing),
            (early[winner], late[winner]),
            f"Choosing among three strategies on the folds {choosing}",
            {
                "The winner was chosen again on the other folds. Keep the same one.": (
                    early.max(),
                    late.max(),
                ),
                'Subtract the F1 of "none" from both.': [
                    values[part, winner + 1].mean() for part in parts
                ],
                '"none" is the baseline, and cannot be the winner.': (0, 0),
            },
            otherwise="Choose the winner on the choosing folds alone.",
        )
