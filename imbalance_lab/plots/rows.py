"""Pictures of rows: how many there are, where they lie, what a sampler did."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..resampling.resample import Resampled
from ..validation.features import as_frame, numeric_columns
from ..validation.labels import Mask, check_same_length, positive_rows
from .style import (
    CLASS_NAMES,
    COLORS,
    COUNTABLE,
    ClassNames,
    as_text,
    axes_for,
    class_styles,
    dot_style,
    legend_below,
)


def plot_class_counts(
    labels: Mapping[str, ArrayLike],
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a pair of bars, negatives and positives, for each named set of labels."""
    negative, positive = class_styles(class_names)
    records = []
    for name, y in labels.items():
        is_positive = positive_rows(y, pos_label)
        for style, rows in ((negative, ~is_positive), (positive, is_positive)):
            records.append((as_text(name), style["label"], int(rows.sum())))
    counts = pd.DataFrame(records, columns=["set", "class", "rows"])
    ax = axes_for(ax, title, (6.4, 1.5 + 0.6 * len(labels)))
    palette = [negative["color"], positive["color"]]
    sns.barplot(
        counts, x="rows", y="set", hue="class", palette=palette, saturation=1, ax=ax
    )
    for bars in ax.containers:
        ax.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=10)  # type: ignore[arg-type]
    ax.set(ylabel="", xlim=(0, counts["rows"].max() * 1.12))
    legend_below(ax)
    return ax


def _plane(X: Any) -> pd.DataFrame:
    frame = as_frame(X)
    if len(frame.columns) != 2 or len(numeric_columns(frame)) != 2:
        raise ValueError(
            f"X must have exactly two number columns, got {list(frame.columns)}."
        )
    return frame


def _scatter(ax: Axes, rows: pd.DataFrame, **style: Any) -> None:
    if len(rows):
        across, up = rows.to_numpy(np.float64).T
        sns.scatterplot(x=across, y=up, ax=ax, **style)


def _scatter_classes(
    ax: Axes, rows: pd.DataFrame, positive: Mask, class_names: ClassNames
) -> None:
    common, rare = class_styles(class_names)
    _scatter(ax, rows[~positive], **common, **dot_style(len(rows)), zorder=2)
    # Rare rows stay bold however many common rows there are.
    bold = dot_style(int(positive.sum())) | {"alpha": 1}
    _scatter(ax, rows[positive], **rare, **bold, zorder=4)
    ax.margins(0.1 if len(rows) <= COUNTABLE else 0.05)
    if isinstance(rows.columns[0], str):
        ax.set(xlabel=as_text(rows.columns[0]), ylabel=as_text(rows.columns[1]))


def plot_points(
    X: Any,
    y: ArrayLike,
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Scatter two columns, with the positives as orange triangles on top."""
    rows, positive = _plane(X), positive_rows(y, pos_label)
    check_same_length(X=len(rows), y=len(positive))
    ax = axes_for(ax, title, (6.4, 4.2))
    _scatter_classes(ax, rows, positive, class_names)
    legend_below(ax)
    return ax


def plot_resampled(
    X: Any,
    y: ArrayLike,
    resampled: Resampled,
    *,
    class_names: ClassNames = CLASS_NAMES,
    pos_label: Hashable | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Scatter two columns, marking what `resample` added, copied and removed.

    Synthetic rows are gold diamonds and removed rows are crossed out. Copies
    cannot be seen, so a copied row is labelled with how often it now appears.
    """
    ax = plot_points(
        X, y, class_names=class_names, pos_label=pos_label, title=title, ax=ax
    )
    rows, made = _plane(X), _plane(resampled.X)[resampled.synthetic]
    times = np.bincount(resampled.origin[~resampled.synthetic], minlength=len(rows))
    size = dot_style(len(rows))["s"]
    if len(made) and len(rows) > COUNTABLE:
        ax.collections[-2].set_alpha(0.3)  # the negatives, so that new rows stand out
    _scatter(
        ax,
        made,
        color=COLORS["synthetic"],
        marker="D",
        label="synthetic",
        s=max(size * 0.45, 22),
        linewidth=0.2,
        zorder=3,
    )
    _scatter(
        ax,
        rows[times == 0],
        color=COLORS["ink"],
        marker="x",
        label="removed",
        s=size * 1.5,
        linewidth=1.3,
        zorder=5,
    )
    for place, count in zip(rows[times > 1].to_numpy(), times[times > 1], strict=True):
        ax.annotate(
            f"×{count}", tuple(place), xytext=(8, 2), textcoords="offset points"
        )
    legend_below(ax)
    return ax
