"""Judge from a table's size, before any fit, what a comparison can afford."""

import pandas as pd

from ..inputs.labels import Mask

MOST_CELLS = 20_000_000
MOST_COLUMNS = 1_000
# A neighbour search costs rows x rows x columns, plus the picking of the nearest.
_PICKING = 40
_MOST_SEARCH = 1.2e12


def too_slow(X: pd.DataFrame, positive: Mask) -> dict[str, str]:
    """Name the strategies to leave out, and why; refuse a table that is too large."""
    widths = {name: 1 if c.dtype.kind == "f" else c.nunique() for name, c in X.items()}
    rows, width = len(X), sum(widths.values())
    if rows * width > MOST_CELLS or width > MOST_COLUMNS:
        raise ValueError(
            f"With a column for each category, the table is {rows:,} by {width:,}. "
            f"The limit is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Use a "
            "sample, or --drop columns; "
            f"the widest is {max(widths, key=widths.__getitem__)!r}."
        )
    rare = min(positive.sum(), (~positive).sum())
    searched = {"smote": rare, "enn": rows, "smoteenn": 2 * (rows - rare)}
    most = int((_MOST_SEARCH / (width + _PICKING)) ** 0.5)
    return {
        name: f"it would search {count:,} rows for neighbours, and with {width:,} "
        f"columns the limit is {most:,}"
        for name, count in searched.items()
        if count > most
    }
