"""Pictures of one model at one threshold."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..metrics.confusion import Confusion
from ..validation.labels import flagged_rows
from ..validation.scores import labelled_scores
from .style import (
    CLASS_NAMES,
    COLORS,
    COUNTABLE,
    ClassNames,
    axes_for,
    class_styles,
    dot_style,
)


def plot_scores(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | None = None,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot per row at its score, a lane per class; shade what is flagged."""
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    styles = class_styles(class_names)
    ax = axes_for(ax, title, (6.4, 2.6))
    for lane, members in enumerate((~positive, positive)):
        values = pd.Series(scores[members])
        if len(values) <= COUNTABLE:  # stack ties, so that every dot can be counted
            ties = values.groupby(values)
            size = ties.transform("size")
            offsets = (
                (ties.cumcount() - (size - 1) / 2) * np.minimum(0.24, 0.7 / size)
            ).to_numpy()
        else:
            offsets = np.random.default_rng(0).uniform(-0.33, 0.33, len(values))
        sns.scatterplot(
            x=values,
            y=lane + offsets,
            ax=ax,
            legend=False,
            zorder=3,
            **styles[lane],
            **dot_style(len(values)),
        )
    if threshold is not None and np.isfinite(threshold):
        ax.axvline(threshold, color=COLORS["ink"], linewidth=1.2)
        # As an artist the shade reaches the edge without moving the limits.
        reach = 100 * np.ptp(ax.get_xlim())
        shade = Rectangle((threshold, -1), reach, 3, color=COLORS["guide"], alpha=0.15)
        ax.add_artist(shade)
        ax.annotate(
            "flagged →",
            (threshold, 1.55),
            xytext=(5, 0),
            textcoords="offset points",
            size=10,
        )
    ax.set_yticks([0, 1], [style["label"] for style in styles])
    ax.set(xlabel="score", ylim=(-0.5, 1.8))
    return ax


def plot_confusion(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    positive_first: bool = False,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the four counts, with the truth in rows and the prediction in columns.

    Each cell takes its true class's colour, deeper for a larger share of that class.

    Parameters
    ----------
    positive_first
        Put the true positives at the top left, as many textbooks do. The default
        is scikit-learn's layout, which starts with the true negatives.
    """
    counts = Confusion.of(*flagged_rows(y_true, y_pred, pos_label))
    cells = [
        [("true negatives", counts.tn), ("false positives", counts.fp)],
        [("false negatives", counts.fn), ("true positives", counts.tp)],
    ]
    styles = class_styles(class_names)
    ax = axes_for(ax, title, (5.2, 3.2))
    for truth, row in enumerate(cells):
        total = sum(count for _, count in row)
        for guess, (name, count) in enumerate(row):
            shade = {
                "color": styles[truth]["color"],
                "alpha": 0.06 + 0.44 * count / total,
            }
            ax.add_patch(
                Rectangle((guess - 0.49, truth - 0.48), 0.98, 0.96, lw=0, **shade)
            )
            ax.text(guess, truth, f"{count:,}", ha="center", va="bottom", size=16)
            ax.annotate(
                name,
                (guess, truth),
                (0, -14),
                textcoords="offset points",
                ha="center",
                size=9.5,
            )
    limits = (1.5, -0.5) if positive_first else (-0.5, 1.5)
    names = [style["label"] for style in styles]
    ax.set_xticks([0, 1], names)
    ax.set_yticks([0, 1], names)
    ax.set(xlim=limits, ylim=limits[::-1], xlabel="predicted", ylabel="truly")
    ax.tick_params(length=0)
    sns.despine(ax=ax, left=True, bottom=True)
    return ax
