"""Oversampling by degrees: the probabilities bend, and the ranking does not."""

from collections.abc import Hashable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from ..evaluation.compare import compare
from ..metrics.calibration import brier_score, reliability_table
from ..metrics.ranking import roc_auc
from ..metrics.thresholds import counts_at
from ..validation.labels import rare_positive
from . import parts

_RATIOS = np.arange(11) / 10


def explore_resampling(
    X: Any, y: ArrayLike, *, pos_label: Hashable | None = None, random_state: int = 0
) -> parts.Explorer:
    """Oversample ahead of a logistic regression, at ratios from none to 1.

    The scores are out of fold, from `compare` with three folds. Ratios that the
    data already reaches, or nearly, leave the rows as they are.
    """
    pos_label, positive = rare_positive(y, pos_label)
    prevalence = positive.mean()
    # The margin allows for training folds that are a little richer than the whole.
    reached = 1.1 * prevalence / (1 - prevalence)
    names = {ratio: f"{ratio:g}" if ratio > reached else "none" for ratio in _RATIOS}
    strategies = {
        name: name if name == "none" else RandomOverSampler(sampling_strategy=ratio)
        for ratio, name in names.items()
    }
    result = compare(
        LogisticRegression(),
        X,
        y,
        strategies=strategies,
        cv=3,
        pos_label=pos_label,
        random_state=random_state,
    )
    states, groups, corners = [], [], []
    for ratio, name in names.items():
        scores = result.scores[name].to_numpy()
        says = parts.lines(
            "No rows are copied." if name == "none" else f"Oversampled to {name} to 1.",
            f"Mean score {scores.mean():.3f}, for a prevalence of {prevalence:.3f}.",
            f"Brier score {brier_score(positive, scores):.3f}, "
            f"AUC {roc_auc(positive, scores):.3f}.",
        )
        states.append({"ratio": ratio, "says": says})
        table = reliability_table(positive, scores)[["predicted", "observed"]]
        groups.append(table.round(3).assign(ratio=ratio))
        thresholds = np.quantile(scores, 1 - np.linspace(0, 1, 40) ** 2)
        counts = counts_at(positive, scores, thresholds)
        rates = pd.DataFrame({"fpr": counts.fpr, "recall": counts.recall})
        corners.append(rates.round(3).assign(ratio=ratio).reset_index())

    now, reliability, roc = (
        parts.source(table).transform_filter("abs(datum.ratio - ratio) < 0.05")
        for table in (pd.DataFrame(states), pd.concat(groups), pd.concat(corners))
    )
    promises = {
        "x": parts.share(alt.X, "predicted", "mean score"),
        "y": parts.share(alt.Y, "observed", "share positive"),
    }
    return parts.stacked(
        "A reliability diagram and a ROC curve for a logistic regression. A slider "
        "sets the oversampling ratio. As it rises, the reliability curve bends away "
        "below the diagonal, while the ROC curve hardly moves.",
        [parts.slider("ratio", "Ratio", (0, 1, 0.1), 0)],
        parts.readout(now, 3),
        alt.hconcat(
            parts.square(
                "Reliability",
                parts.curve(reliability, "predicted").encode(**promises),
                parts.spot(reliability, size=50).encode(**promises),
                parts.diagonal(),
            ),
            parts.square(
                "ROC",
                parts.curve(roc, "index").encode(**parts.roc_axes()),
                parts.diagonal(),
            ),
        ),
    )
