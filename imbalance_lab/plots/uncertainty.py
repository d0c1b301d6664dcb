"""Pictures of estimates with their intervals."""

from collections.abc import Hashable, Mapping

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..metrics.calibration import reliability_table
from .style import (
    COLORS,
    GUIDE_LINE,
    INTERVAL_BAR,
    as_text,
    axes_for,
    legend_below,
    line_styles,
    named,
)


def plot_reliability(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike] | ArrayLike,
    *,
    bins: int = 10,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the observed share of positives against the predicted probability.

    Each dot is a row of `reliability_table`, with its 95% interval. Calibrated
    scores lie on the diagonal, and inflated ones below it.
    """
    tables = {
        name: reliability_table(y_true, score, bins=bins, pos_label=pos_label)
        for name, score in named(scores).items()
    }
    ax = axes_for(ax, title, (5.8, 4.2))
    for (name, table), style in zip(
        tables.items(), line_styles(len(tables)), strict=True
    ):
        ax.plot(
            table["predicted"],
            table["observed"],
            marker="o",
            markersize=4,
            label=as_text(name),
            **style,
        )
        ax.vlines(
            table["predicted"], table["low"], table["high"], color=style["color"], lw=1
        )
    top = max(ax.dataLim.max)
    ax.update_datalim([(0, 0), (top, top)])  # so that the diagonal looks like one
    ax.axline((0, 0), slope=1, label="calibrated", **GUIDE_LINE)
    ax.set(xlabel="predicted probability", ylabel="share that was positive")
    legend_below(ax)
    return ax


def plot_intervals(
    intervals: Mapping[str, tuple[float, float, float]],
    *,
    reference: float | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw named ``(estimate, low, high)`` intervals, and a dashed reference line."""
    if not intervals:
        raise ValueError("intervals is empty; map each name to (estimate, low, high).")
    estimate, low, high = np.array(list(intervals.values()), dtype=np.float64).T
    lanes = np.arange(len(intervals))
    ax = axes_for(ax, title, (6.4, 1.3 + 0.36 * len(lanes)))
    ax.hlines(lanes, low, high, **INTERVAL_BAR)
    sns.scatterplot(
        x=estimate, y=lanes, color=COLORS["ink"], linewidth=0, zorder=3, ax=ax
    )
    if reference is not None:
        ax.axvline(reference, color=COLORS["ink"], linestyle="--", linewidth=1)
    ax.set_yticks(lanes, map(as_text, intervals))
    ax.set_ylim(len(lanes) - 0.4, -0.6)
    return ax
