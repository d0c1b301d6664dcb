"""The figure that sums up a comparison."""

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from ..evaluation.comparison import Comparison
from .style import COLORS, INTERVAL_BAR, as_text, axes_for, legend_below


def plot_comparison(
    comparison: Comparison, *, title: str = "", ax: Axes | None = None
) -> Axes:
    """Draw each candidate's result at the default and at its tuned threshold.

    The dashed line is the baseline at its tuned threshold. The top axis measures the
    difference from it, and each bar is the 95% interval of that difference. So a bar
    that crosses the line shows no clear difference in the goal's value.
    """
    summary, goal = comparison.summary, comparison.goal
    lanes = np.arange(len(summary))
    ax = axes_for(ax, title, (6.4, 2.6 + 0.42 * len(summary)))
    # Circles sit above their lane, so that none can pass for the end of a bar.
    across = summary[["goal_default", "goal_value"]].to_numpy().T
    down = np.array([lanes - 0.26, lanes])
    ax.plot(across, down, color=COLORS["guide"], linewidth=0.7)
    default = "default threshold" + ("" if goal.budget is None else ", with no budget")
    looks = {default: "white", "tuned threshold": COLORS["ink"]}
    for x, y, (label, face) in zip(across, down, looks.items(), strict=True):
        sns.scatterplot(
            x=x,
            y=y,
            label=label,
            color=face,
            edgecolor=COLORS["ink"],
            linewidth=1.2,
            s=60,
            zorder=3,
            ax=ax,
        )
    if comparison.baseline is not None:
        plain = summary["goal_value"][comparison.baseline]
        ax.axvline(plain, color=COLORS["ink"], ls="--", lw=1, label="plain, tuned")
        low, high = plain + summary["low"], plain + summary["high"]
        ax.hlines(
            lanes, low, high, label="95% interval of the difference", **INTERVAL_BAR
        )
        if np.isfinite(plain):
            top = ax.secondary_xaxis("top", (lambda x: x - plain, lambda x: x + plain))
            top.set_xlabel("difference from the plain, tuned model")
    for lane in lanes[summary["goal_value"].isna()]:
        reason = (
            "failed" if np.isnan(summary["roc_auc"].iloc[lane]) else "no tuned result"
        )
        ax.text(
            0.02,
            lane,
            reason,
            va="center",
            style="italic",
            transform=ax.get_yaxis_transform(),
        )
    better = "higher" if goal.higher_is_better else "lower"
    ax.set_yticks(lanes, map(as_text, summary.index))
    ax.set(
        xlabel=f"{goal.quantity} on held-out rows ({better} is better)",
        ylim=(len(lanes) - 0.4, -0.7),
    )
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    legend_below(ax, columns=2)
    return ax
