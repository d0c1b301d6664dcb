"""One model in settings where its positive class is common or rare."""

from collections.abc import Hashable

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..metrics.goals import RecallAtLeast
from ..metrics.ranking import Ranking
from ..metrics.thresholds import best_point, counts_at
from ..validation.scores import labelled_scores
from . import parts

_PERCENTS = np.arange(1, 101) / 2
_CORNERS = 30


def explore_prevalence(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    recall: float = 0.8,
    pos_label: Hashable | None = None,
) -> parts.Explorer:
    """Change how common the positives are, while each class keeps its scores.

    Parameters
    ----------
    recall
        The threshold is the most precise one with at least this recall.
    """
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    ranking = Ranking.of(positive, scores)
    threshold = best_point(ranking, RecallAtLeast(recall)).threshold
    places = np.linspace(len(ranking.levels) - 1, 0, _CORNERS).round().astype(int)
    thresholds = np.unique([*ranking.levels[places], threshold, scores.min()])[::-1]
    measured, chosen = (
        counts_at(positive, scores, at) for at in (thresholds, threshold)
    )
    auc = ranking.roc_auc()

    states, curves = [], []
    for percent in _PERCENTS:
        at, along = (c.at_prevalence(percent / 100) for c in (chosen, measured))
        says = parts.lines(
            f"{percent:g}% of the rows are positive. The AUC is {auc:.2f}.",
            f"Recall {at.recall:.0%}, false positive rate {at.fpr:.0%}.",
            f"Of every 100 alarms, {100 * at.precision:.0f} are real.",
        )
        rates = {"recall": at.recall, "fpr": at.fpr, "precision": at.precision}
        states.append({"percent": percent, "says": says} | rates)
        curve = {"recall": along.recall, "precision": along.precision}
        curves.append(pd.DataFrame(curve).round(3).assign(percent=percent))

    now, precision = (
        parts.source(table).transform_filter("datum.percent == percent")
        for table in (pd.DataFrame(states), pd.concat(curves))
    )
    # Rates within a class do not depend on the prevalence, so one ROC curve serves.
    corners = pd.DataFrame({"fpr": [0, *measured.fpr], "recall": [0, *measured.recall]})
    roc = parts.curve(parts.source(corners.reset_index()), "index")
    spot = parts.spot(now)
    names = ["false alarm", "real"]
    alarms = (
        now.transform_calculate(alarm="sequence(100)")
        .transform_flatten(["alarm"])
        .transform_calculate(
            kind=f"{names}[+(datum.alarm < round(100 * datum.precision))]",
            across="floor(datum.alarm / 4)",
            down="datum.alarm % 4",
        )
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            x=alt.X("across:O", axis=None),
            y=alt.Y("down:O", axis=None),
            **parts.by_kind(names),
        )
    )
    return parts.stacked(
        "A ROC curve, a precision-recall curve and 100 alarms, for one model at one "
        "threshold. A slider sets the prevalence. As it falls, the ROC curve stays "
        "the same, the precision-recall curve falls, and more alarms are false.",
        [parts.slider("percent", "Prevalence, %", (0.5, 50, 0.5), 50)],
        parts.readout(now, 3),
        alt.hconcat(
            parts.square(
                "ROC",
                *(part.encode(**parts.roc_axes()) for part in (roc, spot)),
                parts.diagonal(),
            ),
            parts.square(
                "Precision-recall",
                *(
                    part.encode(**parts.precision_recall_axes())
                    for part in (parts.curve(precision, "recall"), spot)
                ),
            ),
        ),
        alarms.properties(title="100 alarms", width=parts.WIDTH, height=64),
    )
