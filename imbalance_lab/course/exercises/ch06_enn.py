"""Chapter 6."""

from itertools import product
from typing import Any

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours

from ...resampling.resample import resample
from .judging import Wrong, exercise, expect, numbers, rare_table, run, unfixed


@exercise
def is_removed(answer: Any) -> None:
    for k, label, kind_sel in product((3, 5), (0, 1), ("all", "mode")):
        tolerated, rule = {
            "all": (0, "one vote against is enough to remove a row"),
            "mode": (k // 2, "a row goes when more than half are against it"),
        }[kind_sel]
        for against in range(k + 1):
            voters = np.repeat([label, 1 - label], [k - against, against])
            goes = against > tolerated
            if numbers(run(answer, label, voters, kind_sel), ()) != goes:
                raise Wrong(
                    f"A row labelled {label} with the neighbours {voters} should "
                    f'{"go" if goes else "stay"}. With "{kind_sel}", {rule}.'
                )


@exercise
def kept_rows(answer: Any) -> None:
    X, y = rare_table()
    kept = set(numbers(run(answer, X, y)).ravel())
    right = set(resample(X, y, "enn").origin)
    units = [1000, 0.001, 7]
    in_other_units = set(numbers(run(answer, X * units, y)).ravel())
    # Any scaler will do, and they disagree about a few rows.
    if kept == in_other_units and len(kept ^ right) < 0.4 * (len(y) - len(right)):
        return
    unscaled = EditedNearestNeighbours()
    unscaled.fit_resample(X, y)
    if kept == set(unscaled.sample_indices_):
        raise unfixed("record one feature in other units, and other rows are kept.")
    if not kept >= set(np.flatnonzero(y)):
        raise Wrong("Some positives are missing. Return every surviving position.")
    raise Wrong(
        f"It keeps {len(kept)} rows, and should keep about {len(right)} in any units. "
        "Scale the features, and leave ENN's settings at their defaults."
    )


@exercise
def errors_found(answer: Any) -> None:
    X, y = rare_table(600, 90, gap=1.4)
    for count in (12, 20):
        hidden = np.flatnonzero(y)[:count]
        recorded = y.mask(y.index.isin(hidden), 0)
        removed = np.setdiff1d(y.index, resample(X, recorded, "enn").origin)
        found = np.isin(hidden, removed).sum()
        expect(
            run(answer, X, y, hidden),
            (found, len(removed) - found),
            f"With {count} positives recorded as negative",
            {
                "The second count includes the first.": (found, len(removed)),
                "Put the errors found first.": (len(removed) - found, found),
                "Run ENN on the changed labels, not the true ones.": (
                    0,
                    len(y) - len(resample(X, y, "enn").y),
                ),
            },
            otherwise="Did you scale before ENN?",
        )
