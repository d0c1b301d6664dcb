"""The total cost at every threshold, as the cost of a false negative rises."""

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
_THRESHOLDS = np.arange(101) / 100
_YOURS = (
    "'Yours (ring): ' + format(datum.at, '.2f') + ', cost ' + format(datum.cost, ',')"
    " + (datum.lowest ? ', ' + format(datum.cost / datum.lowest - 1, '.0%')"
    " + ' above the lowest.' : '.')"
)


def explore_costs(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Hashable | None = None
) -> parts.Explorer:
    """Price a miss at 1 to 30 false alarms, and see the total cost at each threshold.

    The lowest cost is found on these same rows, so new rows would not quite reach it.
    """
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    scores = check_probabilities(scores)
    ranking = Ranking.of(positive, scores)
    goals = [MinCost(false_positive=1, false_negative=miss) for miss in _MISSES]
    tried = [
        [best_point(ranking, goal).threshold, goal.break_even, *_THRESHOLDS]
        for goal in goals
    ]
    counts = counts_at(positive, scores, tried)
    states, curves = [], []
    for row, (miss, goal) in enumerate(zip(_MISSES, goals, strict=True)):
        lowest, at_bayes, *costs = goal.total(counts)[row]
        best, bayes = tried[row][:2]
        where = f"{best:.3f}" if np.isfinite(best) else "flag nothing"
        says = parts.lines(
            f"Best threshold (dot): {where}, cost {lowest:,}.",
            f"Bayes threshold (dashes): {bayes:.3f}, cost {at_bayes:,}.",
        )
        marks = {"at": min(best, 1), "cost": lowest, "bayes": bayes}
        states.append({"miss": miss, "says": says} | marks)
        curves.append(pd.DataFrame({"miss": miss, "at": _THRESHOLDS, "cost": costs}))

    by_miss = parts.source(pd.DataFrame(states))
    now, along = (
        table.transform_filter("datum.miss == miss")
        for table in (by_miss, parts.source(pd.concat(curves)))
    )
    yours = (
        along.transform_filter("abs(datum.at - threshold) < 0.005")
        .transform_lookup(
            "miss", alt.LookupData(by_miss.data, "miss", ["cost"]), as_=["lowest"]
        )
        .transform_calculate(says=_YOURS)
    )
    axes: dict[str, Any] = {
        "x": alt.X("at:Q", title="threshold", scale={"domain": [0, 1]}).axis(
            tickCount=5
        ),
        "y": alt.Y("cost:Q", title="total cost, in false alarms").axis(
            labelExpr="format(datum.value, '~s')", tickCount=4, minExtent=32
        ),
    }
    formula = now.mark_rule(color=COLORS["guide"], strokeDash=[5, 4], strokeWidth=1.5)
    ring = yours.mark_point(size=260, stroke=COLORS["ink"], opacity=1)
    return parts.stacked(
        "The total cost of mistakes against the threshold. A slider sets how many "
        "false alarms one miss is worth. As that rises, the best threshold moves "
        "towards 0. A second slider tries any threshold, and shows its extra cost.",
        [
            parts.slider("miss", "Cost of a miss", (1, _MISSES[-1], 1), 7),
            parts.slider("threshold", "Your threshold", (0, 1, 0.01), 0.5),
        ],
        parts.readout(now, 2),
        parts.readout(yours, 1, "readout_yours"),
        alt.layer(
            parts.curve(along, "at").encode(**axes),
            formula.encode(x="bayes:Q"),
            parts.spot(now).encode(**axes),
            ring.encode(**axes),
        ).properties(width=parts.WIDTH, height=220),
    )
