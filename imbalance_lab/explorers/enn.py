"""What ENN removes under each setting, and the vote on any one row."""

from collections.abc import Hashable
from itertools import product
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from imblearn.under_sampling import EditedNearestNeighbours
from numpy.typing import ArrayLike

from ..plots.style import CLASS_NAMES, COLORS, ClassNames
from ..resampling.neighbours import nearest_others
from . import parts
from .plane import Plane, ring, spokes

_NEIGHBOURS = (1, 3, 5, 7)  # odd, so that no vote is tied
_VOTES = ["all", "mode"]
_EDITED = ["auto", "all"]
_SELECTED = (
    "datum.k == k && datum.vote == kind_sel && datum.edited == sampling_strategy"
)


def _removed(plane: Plane, k: int, vote: str, edited: str) -> Any:
    enn = EditedNearestNeighbours(
        n_neighbors=k, kind_sel=vote, sampling_strategy=edited
    )
    enn.fit_resample(plane.points, 1 * plane.positive)
    return ~np.isin(np.arange(len(plane.points)), enn.sample_indices_)


def explore_enn(
    X: Any,
    y: ArrayLike,
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
) -> parts.Explorer:
    """Vary ENN's three settings on up to 120 rows of two numeric features."""
    plane = Plane.of(X, y, pos_label)
    positive, names = plane.positive, list(map(str, class_names))
    sizes = [k for k in _NEIGHBOURS if k < len(positive)]
    voters = nearest_others(plane.points, sizes[-1])
    against = (positive[voters] != positive[:, None]).cumsum(axis=1)
    rows = plane.table(names)

    minority = int(np.bincount(positive).argmin())
    states, fates = [], []
    for k, vote, edited in product(sizes, _VOTES, _EDITED):
        removed = _removed(plane, k, vote, edited)
        setting: dict[str, Any] = {"k": k, "vote": vote, "edited": edited}
        losses = [
            f"{removed[kin].sum()} of {kin.sum()} {name}"
            for name, kin in zip(names, (~positive, positive), strict=True)
        ]
        says = parts.lines(
            f"Removed: {' and '.join(losses)} rows.",
            "Both classes are edited."
            if edited == "all"
            else f"The {names[minority]} rows are never removed.",
        )
        states.append(setting | {"says": says})
        is_safe = (positive == minority) & (edited == "auto")
        fates.append(
            rows.assign(
                **setting, against=against[:, k - 1], gone=1 * removed, safe=1 * is_safe
            )
        )

    now = parts.source(pd.DataFrame(states)).transform_filter(_SELECTED)
    judged = parts.source(pd.concat(fates)).transform_filter(_SELECTED)
    is_picked = "datum.row == +picked.row"
    story = judged.transform_filter(is_picked).transform_calculate(
        says="'Row ' + datum.row + ' has ' + datum.against + ' of ' + k"
        " + ' votes against it, and '"
        " + (datum.gone ? 'goes.' : datum.safe ? 'is protected.' : 'stays.')"
    )
    ballots = rows[["row", "x", "y"]].loc[rows.index.repeat(sizes[-1])]
    ballots = ballots.assign(
        voter=voters.ravel() + 1, rank=ballots.groupby("row").cumcount()
    )
    heard = parts.source(ballots).transform_filter(f"{is_picked} && datum.rank < k")
    dots = (
        judged.mark_point(filled=True, size=170, cursor="pointer")
        .encode(
            opacity=alt.when("datum.gone").then(alt.value(0.4)).otherwise(alt.value(1)),
            **parts.by_kind(names),
        )
        .add_params(
            parts.picker(
                "Follow row", len(rows), int((against[:, -1] * ~positive).argmax()) + 1
            )
        )
    )
    crosses = judged.transform_filter("datum.gone").mark_point(
        shape="M-1,-1L1,1M-1,1L1,-1",
        stroke=COLORS["ink"],
        strokeWidth=1.2,
        opacity=1,
        size=110,
    )
    return parts.stacked(
        f"{(~positive).sum()} {names[0]} and {positive.sum()} {names[1]} rows; those "
        "that ENN removes are crossed out. Three controls set n_neighbors, kind_sel "
        "and sampling_strategy. A fourth, or a tap, picks one row, and lines join it "
        "to the neighbours that vote on it.",
        [
            parts.slider("k", "n_neighbors", (1, sizes[-1], 2), min(3, sizes[-1])),
            parts.menu("kind_sel", _VOTES),
            parts.menu("sampling_strategy", _EDITED),
        ],
        parts.readout(now, 2),
        parts.readout(story, 1, "readout_picked"),
        plane.panel(
            spokes(plane.joined(heard, "voter")),
            ring(judged.transform_filter(is_picked)),
            crosses,
            dots,
        ),
    )
