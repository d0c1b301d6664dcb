"""SMOTE's blends for each `k_neighbors` and ratio, with the parents of each."""

from collections.abc import Hashable
from itertools import product
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from numpy.typing import ArrayLike
from sklearn.metrics import pairwise_distances_argmin

from ..plots.style import CLASS_NAMES, ClassNames
from ..resampling.neighbours import blend_parents
from . import parts
from .plane import Plane, placed, ring, spokes

_MOST_NEIGHBOURS = 9
_RATIOS = (0.25, 0.5, 0.75, 1)


def _story(blend: alt.Chart) -> Any:
    says = (
        "'Blend ' + datum.row + ' (green ring) lies between rows '"
        " + datum.a + ' and ' + datum.b + '.'"
    )
    return parts.readout(blend.transform_calculate(says=says), 1, "readout_picked")


def explore_smote(
    X: Any,
    y: ArrayLike,
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    random_state: int = 0,
) -> parts.Explorer:
    """Vary `k_neighbors` and the ratio on up to 120 rows of two number columns.

    A blend is counted as astray if the real row nearest to it is a negative.
    """
    plane = Plane.of(X, y, pos_label)
    points, positive = plane.points, plane.positive
    kin = np.flatnonzero(positive)
    ratios = [r for r in _RATIOS if int(r * (~positive).sum()) > len(kin)]
    if len(kin) < 2 or not ratios:
        raise ValueError(
            "SMOTE needs at least 2 positives, and fewer positives than negatives; "
            f"there are {len(kin)} and {(~positive).sum()}."
        )
    most = min(_MOST_NEIGHBOURS, len(kin) - 1)
    states, tables = [], []
    for k, ratio in product(range(1, most + 1), ratios):
        smote = SMOTE(sampling_strategy=ratio, k_neighbors=k, random_state=random_state)
        blends = smote.fit_resample(points, positive)[0][len(points) :]
        first, second = np.sort(kin[blend_parents(points[kin], blends, k)]).T + 1
        tables.append(placed(blends).assign(k=k, ratio=ratio, a=first, b=second))
        astray = (~positive[pairwise_distances_argmin(blends, points)]).sum()
        says = f"{len(blends)} blends. Nearest to a negative: {astray}."
        states.append({"k": k, "ratio": ratio, "says": says})

    now, blended = (
        parts.source(table).transform_filter("datum.k == k && datum.ratio == ratio")
        for table in (pd.DataFrame(states), pd.concat(tables))
    )
    # A low ratio makes fewer blends than the slider has stops.
    chosen = blended.transform_joinaggregate(made="count()").transform_filter(
        "datum.row == min(+picked.row, datum.made)"
    )
    family = plane.joined(chosen.transform_fold(["a", "b"]), "value")
    names = [*map(str, class_names), "synthetic"]
    look = parts.by_kind(names)
    real = parts.source(plane.table(names)).mark_point(
        filled=True, size=110, opacity=0.9
    )
    made = (
        blended.transform_calculate(kind="'synthetic'")
        .mark_point(filled=True, size=90, opacity=0.9, cursor="pointer")
        .add_params(parts.picker("Follow blend", max(map(len, tables)), 1))
    )
    return parts.stacked(
        f"{(~positive).sum()} {names[0]} rows, {len(kin)} {names[1]} rows and SMOTE's "
        "blends. Two sliders set k_neighbors and the ratio. A third, or a tap, picks "
        "one blend, and a line joins it to its two parents.",
        [
            parts.slider("k", "k_neighbors", (1, most, 1), min(3, most)),
            parts.slider("ratio", "Ratio", (ratios[0], 1, 0.25), 1),
        ],
        parts.readout(now, 1),
        _story(chosen),
        plane.panel(
            spokes(family),
            ring(family.transform_calculate(x="datum.x2", y="datum.y2"), "ink"),
            made.encode(**look),
            real.encode(**look),
            ring(chosen),
        ),
    )
