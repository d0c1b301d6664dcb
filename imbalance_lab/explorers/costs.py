"""The bill at every cut, as a miss gets dearer."""

from collections.abc import Hashable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..metrics.goals import MinCost
from ..metrics.ranking import Ranking
from ..metrics.thresholds import best_point, counts_at
from ..plots.style import COLORS
from ..validation.scores import check_probabilities, labelled_scores
from . import parts

_MISSES = range(1, 31)
_CUTS = np.arange(101) / 100


def explore_costs(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Hashable | None = None
) -> parts.Explorer:
    """Price a miss at 1 to 30 false alarms, and see the bill at each cut.

    The cheapest cut is found on these same rows, so it is the best in hindsight.
    """
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    scores = check_probabilities(scores)
    ranking = Ranking.of(positive, scores)
    goals = [MinCost(false_positive=1, false_negative=miss) for miss in _MISSES]
    all_cuts = [
        [best_point(ranking, goal).threshold, goal.break_even, 0.5, *_CUTS]
        for goal in goals
    ]
    counts = counts_at(positive, scores, all_cuts)
    states, curves = [], []
    for row, (miss, goal, cuts) in enumerate(
        zip(_MISSES, goals, all_cuts, strict=True)
    ):
        best, elkan, default, *bills = goal.total(counts)[row]
        where = f"{cuts[0]:.3f}" if np.isfinite(cuts[0]) else "flag nothing"
        says = parts.lines(
            f"Cheapest cut (dot): {where}, for a bill of {best:,}.",
            f"Elkan's cut (dashes): {cuts[1]:.3f}, for a bill of {elkan:,}.",
            f"Default cut: 0.5, for a bill of {default:,}.",
        )
        marks = {"cut": min(cuts[0], 1), "bill": best, "elkan": cuts[1]}
        states.append({"miss": miss, "says": says} | marks)
        curves.append(pd.DataFrame({"miss": miss, "cut": _CUTS, "bill": bills}))

    now, along = (
        parts.source(table).transform_filter("datum.miss == miss")
        for table in (pd.DataFrame(states), pd.concat(curves))
    )
    axes: dict[str, Any] = {
        "x": alt.X("cut:Q", title="cut", scale={"domain": [0, 1]}).axis(tickCount=5),
        "y": alt.Y("bill:Q", title="bill, in false alarms").axis(
            labelExpr="format(datum.value, '~s')", tickCount=4, minExtent=32
        ),
    }
    formula = now.mark_rule(color=COLORS["guide"], strokeDash=[5, 4], strokeWidth=1.5)
    return parts.stacked(
        "The total cost of mistakes against the cut. A slider sets how many false "
        "alarms one miss is worth. As that rises, the cheapest cut moves towards 0, "
        "and the bill at the default cut climbs away from the lowest.",
        [parts.slider("miss", "Cost of a miss", (1, _MISSES[-1], 1), 7)],
        parts.readout(now, 3),
        alt.layer(
            parts.curve(along, "cut").encode(**axes),
            formula.encode(x="elkan:Q"),
            parts.spot(now).encode(**axes),
        ).properties(width=parts.WIDTH, height=220),
    )
