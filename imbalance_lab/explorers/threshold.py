"""A threshold that moves through dots, the confusion matrix and both curves at once."""

from collections.abc import Hashable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..metrics.curves import roc_points
from ..metrics.thresholds import counts_at, threshold_table
from ..plots.style import CLASS_NAMES, COLORS, ClassNames
from ..validation.labels import Mask
from ..validation.scores import check_probabilities, labelled_scores
from . import parts

MOST_DOTS = 200
_THRESHOLDS = np.arange(101) / 100


def _states(positive: Mask, scores: NDArray[Any]) -> pd.DataFrame:
    counts = counts_at(positive, scores, _THRESHOLDS)
    rates = {"precision": counts.precision, "recall": counts.recall, "fpr": counts.fpr}
    table = pd.DataFrame({"threshold": _THRESHOLDS} | vars(counts) | rates)
    table["says"] = [
        parts.lines(
            f"Threshold {threshold:.2f} flags {flagged} of the {len(scores)} rows.",
            (f"Precision {precision:.2f}" if flagged else "Precision undefined")
            + f", recall {recall:.2f}, F1 {f1:.2f}.",
        )
        for threshold, flagged, precision, recall, f1 in zip(
            _THRESHOLDS,
            counts.tp + counts.fp,
            counts.precision,
            counts.recall,
            counts.f_score(),
            strict=True,
        )
    ]
    return table


def _dots(rows: pd.DataFrame, now: alt.Chart, names: list[str]) -> Any:
    # Rows that would overlap are piled up; positives go above the negatives.
    pile = rows.groupby(["kind", (rows["score"] * 30).round()]).cumcount()
    is_positive = rows["kind"] == names[1]
    rows = rows.assign(height=pile + is_positive * (pile[~is_positive].max() + 1.5))
    heights = rows["height"].max() + 1
    across = alt.X("score:Q", scale={"domain": [0, 1]}, title="score")
    dots = (
        parts.source(rows)
        .mark_point(filled=True, size=120)
        .encode(
            x=across.axis(tickCount=5),
            y=alt.Y("height:Q", axis=None, scale={"domain": [-0.8, heights]}),
            opacity=alt.when("datum.last_threshold >= threshold")
            .then(alt.value(1))
            .otherwise(alt.value(0.35)),
            **parts.by_kind(names),
        )
    )
    flagged = now.mark_rect(color=COLORS["mark"], opacity=0.12, x2=parts.WIDTH)
    line = now.mark_rule(color=COLORS["mark"], strokeWidth=2)
    return alt.layer(
        flagged.encode(x="threshold:Q"), line.encode(x="threshold:Q"), dots
    ).properties(width=parts.WIDTH, height=int(np.clip(14 * heights, 56, 260)))


def _matrix(now: alt.Chart, names: list[str]) -> Any:
    boxes = pd.DataFrame(
        {
            "box": ["tn", "fp", "fn", "tp"],
            "kind": np.repeat(names, 2),
            "said": ["not flagged", "flagged"] * 2,
        }
    )
    plain = {"title": None, "axis": {"domain": False, "ticks": False, "labelAngle": 0}}
    cells = (
        now.transform_fold(list(boxes["box"]), as_=["box", "count"])
        .transform_lookup(
            "box", alt.LookupData(parts.source(boxes).data, "box", ["kind", "said"])
        )
        .transform_calculate(label="upper(datum.box) + ' ' + datum.count")
        .encode(
            x={"field": "said", "type": "nominal", "sort": "descending"} | plain,
            y={"field": "kind", "type": "nominal", "sort": names} | plain,
        )
    )
    shade = cells.mark_rect(opacity=0.2, stroke="white", strokeWidth=4)
    colour = parts.by_kind(names)["color"] | {"legend": None}
    counts = cells.mark_text(fontWeight="bold").encode(text="label:N")
    return alt.layer(
        shade.encode(fill=colour), counts.properties(name="counts")
    ).properties(width=parts.WIDTH, height=64)


def explore_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    precision_recall: bool = False,
    roc: bool = False,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
) -> parts.Explorer:
    """Slide a threshold through up to 200 probabilities, and watch the four counts.

    Parameters
    ----------
    precision_recall, roc
        Also show where the threshold stands on that curve.
    """
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    scores = check_probabilities(scores)
    if len(scores) > MOST_DOTS:
        raise ValueError(
            f"{len(scores):,} dots cannot be counted; the limit is {MOST_DOTS}. Pass "
            "a sample of the rows, or use plot_thresholds."
        )
    names = list(map(str, class_names))
    now = parts.source(_states(positive, scores)).transform_filter(
        "abs(datum.threshold - threshold) < 0.005"
    )
    rows = pd.DataFrame(
        {
            "score": scores,
            "kind": np.where(positive, names[1], names[0]),
            # Stored scores are rounded, so the chart must not compare them itself.
            "last_threshold": _THRESHOLDS[
                _THRESHOLDS.searchsorted(scores, "right") - 1
            ],
        }
    )
    curves, width = [], parts.HALF if precision_recall and roc else parts.WIDTH
    if precision_recall:
        steps = threshold_table(positive, scores)[["recall", "precision"]]
        steps = pd.concat([steps[:1].assign(recall=0), steps], ignore_index=True)
        line = parts.curve(
            parts.source(steps.reset_index()), "index", interpolate="step-before"
        )
        # With nothing flagged there is no precision, so a ring waits at the start.
        waiting = (
            now.transform_filter("datum.tp + datum.fp == 0")
            .transform_calculate(precision=f"{steps['precision'][0]:.4f}")
            .mark_point(stroke=COLORS["mark"], size=170, opacity=1)
        )
        layers = (
            part.encode(**parts.precision_recall_axes())
            for part in (line, parts.spot(now), waiting)
        )
        curves.append(parts.square("Precision-recall", *layers, width=width))
    if roc:
        corners = roc_points(positive, scores)[["fpr", "tpr"]]
        corners = corners.rename(columns={"tpr": "recall"}).reset_index()
        line = parts.curve(parts.source(corners), "index")
        layers = (part.encode(**parts.roc_axes()) for part in (line, parts.spot(now)))
        curves.append(parts.square("ROC", *layers, parts.diagonal(), width=width))
    return parts.stacked(
        f"The scores of {(~positive).sum()} {names[0]} and {positive.sum()} {names[1]} "
        "rows, as dots. A slider moves the threshold: dots at or above it are "
        "flagged, and the confusion matrix counts them."
        + (" A green dot follows the threshold along each curve." if curves else ""),
        [parts.slider("threshold", "Threshold", (0, 1, 0.01), 0.5)],
        parts.readout(now, 2),
        _dots(rows, now, names),
        _matrix(now, names),
        *([alt.hconcat(*curves)] if curves else []),
    )
