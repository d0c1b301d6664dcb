"""One look for every figure and table."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle
from types import MappingProxyType
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLORS = MappingProxyType(
    {
        "positive": "#D55E00",
        "negative": "#0072B2",
        "synthetic": "#E69F00",
        "mark": "#009E73",
        "ink": "#222222",
        "guide": "#8A8A8A",
    }
)

# Models and folds never borrow a class's colour.
_SERIES = (COLORS["ink"], COLORS["mark"], "#CC79A7", "#56B4E9", COLORS["guide"])
_DASHES = ("-", "--", "-.", ":")

GUIDE_LINE: dict[str, Any] = {
    "color": COLORS["guide"],
    "linestyle": ":",
    "linewidth": 1,
}
INTERVAL_BAR: dict[str, Any] = {"color": COLORS["mark"], "linewidth": 5, "alpha": 0.5}

_UNLABELLED = re.compile(r"|_nolegend_|_(child|container)\d+")

COUNTABLE = 60  # dots

ClassNames = tuple[str, str]
CLASS_NAMES = ("negative", "positive")


def use_style() -> None:
    """Give figures the course's look, and show three decimals in tables."""
    sns.set_theme(
        style="ticks",
        palette=list(_SERIES),
        rc={
            "figure.figsize": (6.4, 3.6),
            "figure.dpi": 120,
            "figure.constrained_layout.use": True,
            "font.family": "DejaVu Sans",  # ships with matplotlib
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titleweight": "bold",
            "axes.titlesize": 11.5,
            "axes.titlepad": 10,
            "axes.labelsize": 11,
            "figure.titlesize": 11.5,
            "figure.titleweight": "bold",
            "legend.fontsize": 10,
            "legend.frameon": False,
            "xtick.labelsize": 10,
            "ytick.labelsize": 10,
        },
    )
    pd.set_option("display.precision", 3)
    pd.set_option("display.max_colwidth", 80)


def axes_for(ax: Axes | None, title: str, size: tuple[float, float]) -> Axes:
    """Return the caller's axes, or new ones of this size, with the title set."""
    if ax is None:
        ax = plt.subplots(figsize=size, layout="constrained")[1]
    ax.set_title(as_text(title))
    return ax


def as_text(name: object) -> str:
    """Keep matplotlib from reading a name with dollar signs as maths."""
    return str(name).replace("$", r"\$")


def named(scores: Mapping[str, ArrayLike] | ArrayLike) -> Mapping[str, ArrayLike]:
    """Give a lone set of scores a name for the legend."""
    return scores if isinstance(scores, Mapping) else {"model": scores}


def line_styles(count: int) -> list[dict[str, Any]]:
    """Return styles that differ in both colour and dashes."""
    styles = zip(range(count), cycle(_SERIES), cycle(_DASHES))
    return [{"color": color, "linestyle": dashes} for _, color, dashes in styles]


def class_styles(class_names: Sequence[str]) -> list[dict[str, Any]]:
    """Return the look of negatives, then of positives: colour and shape both differ."""
    negative, positive = map(as_text, class_names)
    return [
        {"color": COLORS["negative"], "marker": "o", "label": negative},
        {"color": COLORS["positive"], "marker": "^", "label": positive},
    ]


def dot_style(count: int) -> dict[str, Any]:
    """Large dots when they can be counted, small pale ones when they cannot."""
    if count <= COUNTABLE:
        return {"s": 90}
    if count <= 400:
        return {"s": 30, "alpha": 0.75, "linewidth": 0.3}
    return {"s": 10, "alpha": 0.4, "linewidth": 0}


def legend_entries(ax: Axes) -> tuple[list[Any], list[str]]:
    """Return what has a label. Matplotlib alone would drop a name such as "_x"."""
    kinds = Line2D | Patch | Collection
    drawn = [*(a for a in ax.get_children() if isinstance(a, kinds)), *ax.containers]
    entries = [a for a in drawn if not _UNLABELLED.fullmatch(str(a.get_label() or ""))]
    return entries, [str(entry.get_label()) for entry in entries]


def legend_below(ax: Axes, columns: int = 4) -> None:
    """Keep one legend under the figure, shared by its panels and clear of the data."""
    figure = ax.figure
    entries: dict[str, Any] = {}
    for panel in figure.axes:
        handles, labels = legend_entries(panel)
        entries.update(zip(labels, handles, strict=True))
    for old in (
        ax.get_legend(),
        *(x for x in figure.legends if x.get_gid() == __name__),
    ):
        if old is not None:
            old.remove()
    figure.legend(
        list(entries.values()),
        list(entries),
        loc="outside lower center",
        ncols=columns,
        columnspacing=1.2,
        handletextpad=0.4,
    ).set_gid(__name__)
