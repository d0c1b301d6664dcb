"""The report's two figures, narrow enough to be read on a phone."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plots.style import COLORS, GUIDE_LINE, use_style


def _share(value: float, _: object) -> str:
    return f"{100 * value:zg}%"


@contextmanager
def _drawing(picture: BytesIO) -> Iterator[Axes]:
    with mpl.rc_context():
        use_style()
        figure = Figure((4.2, 3.2), layout="constrained")
        yield (ax := figure.subplots())
        ax.yaxis.set_major_formatter(_share)
        figure.legend(loc="outside lower center", ncols=3, columnspacing=1)
        figure.savefig(picture, format="png", dpi=220, metadata={"Software": None})


def workload_figure(workload: pd.DataFrame, flagged: float, recall: float) -> str:
    """Return a PNG in base 64: the catch against the share of rows flagged."""
    with _drawing(picture := BytesIO()) as ax:
        across, up = [0, *workload.index], [0, *workload["recall"]]
        ax.plot(across, up, color=COLORS["ink"], label="the model")
        ax.plot([0, 1], [0, 1], label="at random", **GUIDE_LINE)
        if pd.notna(flagged):
            mark = {"color": COLORS["mark"], "label": "the rule", "zorder": 3, "s": 70}
            ax.scatter([flagged], [recall], clip_on=False, **mark)  # type: ignore[arg-type]
        ax.xaxis.set_major_formatter(_share)
        # Past the workload that catches nearly all, there is nothing to see.
        enough = workload.index[workload["recall"] >= 0.95][0]
        ax.set(
            xlabel="rows flagged",
            ylabel="positives caught",
            xlim=(0, min(1, 1.5 * max(enough, flagged))),
            ylim=(0, 1.02),
        )
    return b64encode(picture.getvalue()).decode()


def calibration_figure(groups: pd.DataFrame) -> str:
    """Return a PNG in base 64: the share of positives against the mean score."""
    with _drawing(picture := BytesIO()) as ax:
        score, ink = groups["predicted"], COLORS["ink"]
        ax.vlines(score, groups["low"], groups["high"], color=ink, linewidth=1)
        ax.plot(
            score, groups["observed"], "o", color=ink, ms=5, label="a group of rows"
        )
        top = 1.05 * max(score.max(), groups["high"].max())
        ax.plot([0, top], [0, top], label="exactly right", **GUIDE_LINE)
        ax.set(xlabel="mean score", ylabel="share that was positive")
    return b64encode(picture.getvalue()).decode()
