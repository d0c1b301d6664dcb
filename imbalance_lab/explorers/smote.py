"""SMOTE's samples for each `k_neighbors` and ratio, and the lines they lie on."""

from collections.abc import Hashable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from numpy.typing import ArrayLike
from sklearn.metrics import pairwise_distances_argmin

from ..plots.style import CLASS_NAMES, ClassNames
from ..resampling.neighbours import nearest_others
from . import parts
from .plane import Plane, placed, ring, spokes

_MOST_NEIGHBOURS = 9
_RATIOS = (0.25, 0.5, 0.75, 1)


def _partners(plane: Plane, count: int) -> pd.DataFrame:
    """List each positive, numbered from 1, with its nearest positives by `rank`."""
    positives = np.flatnonzero(plane.positive)
    nearest = nearest_others(plane.points[positives], count)
    own = placed(plane.points[positives])
    links = own.loc[own.index.repeat(count)]
    return links.assign(
        partner=positives[nearest].ravel() + 1, rank=links.groupby("row").cumcount() + 1
    )


def explore_smote(
    X: Any,
    y: ArrayLike,
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    random_state: int = 0,
) -> parts.Explorer:
    """Vary `k_neighbors` and the ratio on up to 120 rows of two numeric features.

    It counts the synthetic samples whose nearest real row is a negative.
    """
    plane = Plane.of(X, y, pos_label)
    points, positive = plane.points, plane.positive
    count = int(positive.sum())
    ratios = [r for r in _RATIOS if int(r * (~positive).sum()) > count]
    if count < 2 or not ratios:
        raise ValueError(
            "SMOTE needs at least 2 positives, and fewer positives than negatives; "
            f"there are {count} and {(~positive).sum()}."
        )
    most = min(_MOST_NEIGHBOURS, count - 1)
    states, tables = [], []
    for k, ratio in product(range(1, most + 1), ratios):
        smote = SMOTE(sampling_strategy=ratio, k_neighbors=k, random_state=random_state)
        new = smote.fit_resample(points, positive)[0][len(points) :]
        tables.append(placed(new).assign(k=k, ratio=ratio))
        misplaced = (~positive[pairwise_distances_argmin(new, points)]).sum()
        says = parts.lines(
            f"k_neighbors {k}, ratio {ratio:g}: {len(new)} synthetic samples.",
            f"Nearest to a negative: {misplaced} of them.",
        )
        states.append({"k": k, "ratio": ratio, "says": says})

    now, synthetic = (
        parts.source(table).transform_filter("datum.k == k && datum.ratio == ratio")
        for table in (pd.DataFrame(states), pd.concat(tables))
    )
    links = parts.source(_partners(plane, most)).transform_filter(
        "datum.row == +picked.row && datum.rank <= k"
    )
    chosen = links.transform_filter("datum.rank == 1")
    story = chosen.transform_calculate(
        says="'Lines join positive ' + datum.row + ' to its nearest ' + k + '.'"
    )
    names = [*map(str, class_names), "synthetic"]
    negatives, positives = (
        parts.source(placed(points[rows]).assign(kind=name))
        for rows, name in zip((~positive, positive), names, strict=False)
    )
    dot: dict[str, Any] = {"filled": True, "size": 110, "opacity": 0.9}
    marks = (
        negatives.mark_point(**dot),
        synthetic.transform_calculate(kind="'synthetic'").mark_point(**dot),
        positives.mark_point(**dot, cursor="pointer").add_params(
            parts.picker("Follow positive", count, 1)
        ),
    )
    return parts.stacked(
        f"{(~positive).sum()} {names[0]} rows, {count} {names[1]} rows and SMOTE's "
        "synthetic samples. Two sliders set k_neighbors and the ratio. A third, or a "
        "tap, picks one positive, and lines join it to its nearest positives.",
        [
            parts.slider("k", "k_neighbors", (1, most, 1), min(3, most)),
            parts.slider("ratio", "Ratio", (ratios[0], 1, 0.25), 1),
        ],
        parts.readout(now, 2),
        parts.readout(story, 1, "readout_picked"),
        plane.panel(
            spokes(plane.joined(links, "partner")),
            *(mark.encode(**parts.by_kind(names)) for mark in marks),
            ring(chosen),
        ),
    )
