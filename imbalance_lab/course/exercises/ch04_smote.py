"""Chapter 4."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from ...resampling.neighbours import nearest_others
from ...resampling.resample import resample
from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def blend(answer: Any) -> None:
    a, b = np.array([2.0, 10.0, -1.0]), np.array([6.0, 2.0, 3.0])
    for u in (0.25, 0.6):
        expect(
            run(answer, a, b, u),
            np.average([a, b], axis=0, weights=[1 - u, u]),
            f"Going {u} of the way from {a} to {b}",
            {
                "That starts from b. At u = 0 you should be at a.": u * a + (1 - u) * b,
                "Add a share of the gap between them, not of b.": a + u * b,
                "That moves away from b.": a + u * (a - b),
            },
        )


@exercise
def partners(answer: Any) -> None:
    rows = np.random.default_rng(0).normal(size=(9, 2))
    for k in (3, 1):
        result = numbers(run(answer, rows, k))
        if result.shape == (9, k) and (result == np.arange(9)[:, None]).any():
            raise unfixed(
                "with these partners, one new sample in every k is a copy of a row."
            )
        if result.shape in ((9, k - 1), (9, k + 1)):
            raise Wrong(f"Each row needs exactly {k} partners, not counting itself.")
        expect(
            np.sort(numbers(result, (9, k))),
            np.sort(nearest_others(rows, k)),
            f"With k = {k}",
            {
                "Those are distances. Return the positions.": np.sort(
                    pairwise_distances(rows)
                )[:, 1 : k + 1]
            },
            otherwise="The rows are already scaled, so use them as they are.",
        )


@exercise
def share_astray(answer: Any) -> None:
    for gap in (0.8, 1.5):
        X, y = rare_table(gap=gap)
        made = resample(X, y, "smote")
        synthetic = made.X[made.synthetic]
        scaled, raw = (
            1 - y[pairwise_distances_argmin(synthetic / unit, X / unit)].mean()
            for unit in (X.std(), 1)
        )
        expect(
            run(answer, X, y, synthetic),
            scaled,
            "On features in very different units",
            {
                "Scale first, with one scaler fitted on the real rows.": raw,
                "That is the share whose nearest row is positive.": 1 - scaled,
            },
            otherwise="Fit one scaler on the real rows, and use it for all rows.",
        )
