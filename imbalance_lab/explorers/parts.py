"""What all explorers are made of. Keep to Vega-Lite 5.6, which JupyterLab bundles."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from ..plots.style import COLORS

MIME = "application/vnd.vegalite.v5+json"
WIDTH = 400
HALF = 170
_LINE_BREAK = "\n"

_LOOK: dict[str, Any] = {
    "background": "white",
    "font": "Arial, Helvetica, sans-serif",
    "axis": {
        "labelFontSize": 14,
        "titleFontSize": 14,
        "titleFontWeight": "normal",
        "grid": False,
    },
    "legend": {"labelFontSize": 14, "orient": "bottom", "offset": 6},
    "text": {"fontSize": 15, "color": COLORS["ink"], "lineBreak": _LINE_BREAK},
    "title": {"fontSize": 14, "anchor": "start", "frame": "group"},
    "view": {"stroke": None},
    "concat": {"spacing": 12},
    # The readout says what matters; a label on every dot would bury it.
    "mark": {"aria": False},
}


@dataclass(frozen=True, repr=False)
class Explorer:
    """A figure with controls. It shows itself as the last line of a notebook cell.

    Attributes
    ----------
    chart
        The Altair chart, which holds the numbers for every setting.
    description
        The figure in words, for readers who cannot see it.
    """

    chart: alt.VConcatChart
    description: str

    def __repr__(self) -> str:
        return f"{self.description} (Run this cell in JupyterLab to see it.)"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Altair's own renderers need a network, or a newer Vega-Lite than Lab has.
        spec = self.chart.to_dict(validate=False)
        del spec["$schema"]
        options = {"embed_options": {"renderer": "svg", "actions": False}}
        return {MIME: spec}, {MIME: options}


def stacked(description: str, controls: list[Any], *panels: Any) -> Explorer:
    """Put panels in one column, which a phone can show whole."""
    chart = alt.vconcat(*panels, description=description, config=_LOOK, padding=10)
    return Explorer(chart.add_params(*controls), description)


def source(table: pd.DataFrame) -> alt.Chart:
    """Start a chart from a table, stored as CSV: a fifth of the size of JSON."""
    numbers = dict.fromkeys(table.select_dtypes("number"), "number")
    text = table.to_csv(index=False, float_format="%.4g", lineterminator="\n")
    layout: Any = {"type": "csv", "parse": numbers}
    return alt.Chart(alt.InlineData(values=text, format=layout))


def slider(name: str, label: str, steps: tuple[float, float, float], at: float) -> Any:
    """Return a variable that a slider moves from low to high, by a step."""
    low, high, step = steps
    bind = alt.binding_range(name=f"{label} ", min=low, max=high, step=step)
    return alt.param(name=name, value=at, bind=bind)


def menu(name: str, options: list[str]) -> Any:
    """Return a variable that a drop-down sets; it starts at the first option."""
    bind = alt.binding_select(name=f"{name} ", options=options)
    return alt.param(name=name, value=options[0], bind=bind)


def picker(label: str, count: int, at: int) -> Any:
    """Return a choice of one `row`, by slider or by a tap on a mark with a pointer."""
    return alt.selection_point(
        name="picked",
        fields=["row"],
        value=[{"row": at}],
        bind=alt.binding_range(name=f"{label} ", min=1, max=count, step=1),
        on="click[event.item && event.item.cursor == 'pointer']",
        clear=False,
        toggle=False,
    )


def lines(*sentences: str) -> str:
    """Join the lines of a readout."""
    return _LINE_BREAK.join(sentences)


def readout(state: alt.Chart, height: int, name: str = "readout") -> Any:
    """Write out the `says` column of the one row that the controls select."""
    text = state.mark_text(align="left", baseline="top", x=-40, y=0, lineHeight=20)
    return text.encode(text="says:N").properties(
        name=name, width=WIDTH, height=20 * height - 10
    )


def share(channel: Any, field: str, title: str) -> Any:
    """Encode a field on a fixed axis from 0 to 1."""
    axis = alt.Axis(values=[0, 0.5, 1], format=".2~f")
    return channel(f"{field}:Q", title=title, scale={"domain": [0, 1]}, axis=axis)


def curve(rows: alt.Chart, order: str, **style: Any) -> Any:
    """Join the rows by a line, in the order of one field."""
    return rows.mark_line(color=COLORS["ink"], **style).encode(order=f"{order}:Q")


def spot(row: alt.Chart, size: int = 170) -> Any:
    """Mark where the controls stand."""
    return row.mark_circle(color=COLORS["mark"], size=size, opacity=1)


def diagonal() -> Any:
    """Draw the dotted line from corner to corner of a square panel."""
    ends = source(pd.DataFrame({"at": [0, 1]}))
    line = ends.mark_line(color=COLORS["guide"], strokeDash=[2, 3], strokeWidth=1)
    return line.encode(x="at:Q", y="at:Q")


def square(title: str, *layers: Any, width: int = HALF) -> Any:
    """Return a panel of which two fit side by side."""
    return alt.layer(*layers).properties(title=title, width=width, height=HALF - 20)


def roc_axes() -> dict[str, Any]:
    return {
        "x": share(alt.X, "fpr", "false positive rate"),
        "y": share(alt.Y, "recall", "recall"),
    }


def precision_recall_axes() -> dict[str, Any]:
    return {
        "x": share(alt.X, "recall", "recall"),
        "y": share(alt.Y, "precision", "precision"),
    }


def by_kind(names: list[str], field: str = "kind") -> dict[str, Any]:
    """Colour and shape negatives, positives and, if named, synthetic rows."""
    looks = {
        "color": [COLORS[role] for role in ("negative", "positive", "synthetic")],
        "shape": ["circle", "triangle-up", "diamond"],
    }
    # Names reach the chart as data, never as part of an expression.
    return {
        channel: {
            "field": field,
            "type": "nominal",
            "title": None,
            "scale": {"domain": names, "range": values[: len(names)]},
        }
        for channel, values in looks.items()
    }
