"""Rows with two columns, drawn so that what looks near is what a sampler finds near."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..plots.style import COLORS
from ..resampling.encoding import Encoding, Matrix
from ..validation.features import as_frame, numeric_columns
from ..validation.labels import Mask, check_same_length, rare_positive
from . import parts

MOST_ROWS = 120
_TALLEST = 320


@dataclass(frozen=True)
class Plane:
    """Standardised points, and which of them are positive."""

    points: Matrix
    positive: Mask

    @classmethod
    def of(cls, X: Any, y: ArrayLike, pos_label: Hashable | None) -> "Plane":
        frame, positive = as_frame(X), rare_positive(y, pos_label)[1]
        check_same_length(X=len(frame), y=len(positive))
        if not frame.shape[1] == len(numeric_columns(frame)) == 2:
            raise ValueError(f"X must be two columns of numbers, got {list(frame)}.")
        if len(frame) > MOST_ROWS:
            raise ValueError(
                f"{len(frame):,} rows are too many to tell apart; the limit is "
                f"{MOST_ROWS}. Pass a sample, or use plot_resampled."
            )
        return cls(Encoding.of(frame).coded(frame), positive)

    def table(self, names: list[str]) -> pd.DataFrame:
        """Return each row's number, counted from 1, its place and its class."""
        return placed(self.points).assign(kind=np.take(names, self.positive))

    def joined(self, links: alt.Chart, field: str) -> alt.Chart:
        """Look up where the row numbered in `field` lies, as `x2` and `y2`."""
        places = alt.LookupData(
            parts.source(placed(self.points)).data, "row", ["x", "y"]
        )
        return links.transform_lookup(field, places, as_=["x2", "y2"])

    def panel(self, *layers: Any) -> Any:
        """Lay marks over one another, with the same scale on both axes."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        pixels = min(np.divide([parts.WIDTH, _TALLEST], high - low + 0.5))
        size = np.array([parts.WIDTH, pixels * (high - low + 0.5)[1]]).round()
        ends = ((low + high) / 2 + np.outer([-0.5, 0.5], size / pixels)).round(3).T
        x: Any
        y: Any
        x, y = (
            channel(
                f"{name}:Q", axis=None, scale={"domain": list(domain), "nice": False}
            )
            for channel, name, domain in zip((alt.X, alt.Y), "xy", ends, strict=True)
        )
        return (
            alt.layer(*layers)
            .encode(x=x, y=y)
            .properties(width=parts.WIDTH, height=int(size[1]))
        )


def placed(points: Matrix) -> pd.DataFrame:
    """Number points from 1, and round them to what a screen can show."""
    x, y = points.round(2).T + 0.0
    return pd.DataFrame({"row": np.arange(1, len(points) + 1), "x": x, "y": y})


def ring(rows: alt.Chart, role: str = "mark") -> Any:
    """Circle the rows that the reader has picked."""
    return rows.mark_point(size=380, stroke=COLORS[role], strokeWidth=2.5, opacity=1)


def spokes(links: alt.Chart) -> Any:
    """Draw a line from each row to its `x2` and `y2`."""
    lines = links.mark_rule(color=COLORS["ink"], strokeWidth=1.5)
    return lines.encode(x2="x2", y2="y2")
