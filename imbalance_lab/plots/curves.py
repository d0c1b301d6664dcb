"""Pictures of every threshold at once.

Curves use `Axes.plot`, because seaborn's lineplot would sort and average their points.
"""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..metrics.curves import mean_roc_curve, roc_points
from ..metrics.ranking import average_precision, roc_auc
from ..metrics.thresholds import OperatingPoint, threshold_table
from ..validation.labels import positive_rows
from .style import (
    COLORS,
    GUIDE_LINE,
    as_text,
    axes_for,
    legend_below,
    legend_entries,
    line_styles,
    named,
)

_UNIT = (-0.02, 1.02)


def _finish_roc(ax: Axes) -> Axes:
    ax.plot([0, 1], [0, 1], **GUIDE_LINE)
    ax.set(
        xlabel="false positive rate",
        ylabel="true positive rate (recall)",
        xlim=_UNIT,
        ylim=_UNIT,
    )
    ax.legend(*legend_entries(ax), loc="lower right")
    return ax


def plot_roc(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike] | ArrayLike,
    *,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the ROC curve of one set of scores, or of several named ones."""
    by_name = named(scores)
    curves = {
        name: roc_points(y_true, s, pos_label=pos_label) for name, s in by_name.items()
    }
    ax = axes_for(ax, title, (5.2, 4.2))
    for (name, curve), style in zip(
        curves.items(), line_styles(len(curves)), strict=True
    ):
        area = roc_auc(y_true, by_name[name], pos_label=pos_label)
        marker = "o" if len(curve) <= 25 else ""
        label = f"{as_text(name)} (AUC {area:.2f})"
        ax.plot(curve["fpr"], curve["tpr"], label=label, marker=marker, **style)
    return _finish_roc(ax)


def plot_fold_rocs(
    folds: Iterable[tuple[ArrayLike, ArrayLike]],
    *,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw each fold's ROC curve, their mean, and a band from lowest to highest.

    `folds` holds a ``(y_true, y_score)`` pair per fold. The band shows their
    spread; it is not a confidence interval.
    """
    folds = list(folds)
    mean = mean_roc_curve(folds, pos_label=pos_label)
    ax = axes_for(ax, title, (5.2, 4.2))
    ax.fill_between(
        mean["fpr"],
        mean["lowest"],
        mean["highest"],
        color=COLORS["guide"],
        alpha=0.2,
        linewidth=0,
        label="lowest to highest fold",
    )
    for number, fold in enumerate(folds):
        curve = roc_points(*fold, pos_label=pos_label)
        label = None if number else "one fold"
        ax.plot(curve["fpr"], curve["tpr"], color=COLORS["guide"], lw=0.8, label=label)
    area = np.mean([roc_auc(*fold, pos_label=pos_label) for fold in folds])
    label = f"mean (AUC {area:.2f})"
    ax.plot(mean["fpr"], mean["tpr"], color=COLORS["ink"], lw=2.2, label=label)
    return _finish_roc(ax)


def plot_precision_recall(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike] | ArrayLike,
    *,
    points: Mapping[str, OperatingPoint] | None = None,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw precision against recall, in steps whose area is the average precision.

    Parameters
    ----------
    scores
        One set of scores, or several named ones.
    points
        Named results of `choose_threshold` to mark on the curve.
    """
    by_name = named(scores)
    tables = {
        n: threshold_table(y_true, s, pos_label=pos_label) for n, s in by_name.items()
    }
    ax = axes_for(ax, title, (5.8, 4.0))
    for (name, table), style in zip(
        tables.items(), line_styles(len(tables)), strict=True
    ):
        area = average_precision(y_true, by_name[name], pos_label=pos_label)
        recall = np.append(0, table["recall"])
        precision = np.append(table["precision"].iloc[0], table["precision"])
        label = f"{as_text(name)} (AP {area:.2f})"
        ax.plot(recall, precision, drawstyle="steps-pre", label=label, **style)
    ax.axhline(
        float(positive_rows(y_true, pos_label).mean()), label="guessing", **GUIDE_LINE
    )
    for name, point in (points or {}).items():
        place = point.recall, point.precision
        sns.scatterplot(
            x=place[:1], y=place[1:], s=70, color=COLORS["mark"], zorder=3, ax=ax
        )
        ax.annotate(
            as_text(name), place, xytext=(6, 7), textcoords="offset points", size=10
        )
    ax.set(xlabel="recall", ylabel="precision", xlim=_UNIT, ylim=_UNIT)
    ax.legend(*legend_entries(ax), loc="upper right")
    return ax


def plot_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | None = None,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw precision, recall and F1 against the threshold, and mark one threshold."""
    table = threshold_table(y_true, y_score, pos_label=pos_label)
    ax = axes_for(ax, title, (6.4, 4.0))
    columns = {"F1": "f1", "precision": "precision", "recall": "recall"}
    for (label, column), style in zip(columns.items(), line_styles(3), strict=True):
        # A threshold between two scores flags the same rows as the higher of them.
        ax.plot(
            table["threshold"],
            table[column],
            drawstyle="steps-post",
            label=label,
            **style,
        )
    if threshold is not None:
        ax.axvline(threshold, label=f"threshold at {threshold:.2f}", **GUIDE_LINE)
    ax.set(xlabel="threshold", ylim=_UNIT)
    legend_below(ax)
    return ax
