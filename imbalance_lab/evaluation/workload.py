"""Judge from a table's size, before any fit, what a comparison can afford."""

import pandas as pd

from ..resampling.enn import MOST_TREE_COLUMNS
from ..resampling.strategies import NAMED
from ..validation.labels import Mask
from ..validation.wording import option

MOST_CELLS = 20_000_000
MOST_COLUMNS = 1_000

# Pairs of rows times the work on each: about a minute on two cores, over all folds.
_MOST_WORK = 9e11
_WORK_BESIDES_COLUMNS = 40


def too_slow(X: pd.DataFrame, positive: Mask) -> dict[str, str]:
    """Name the strategies to leave out, and why; refuse a table that is too large."""
    widths = {name: 1 if c.dtype.kind == "f" else c.nunique() for name, c in X.items()}
    rows, width = len(X), sum(widths.values())
    if rows * width > MOST_CELLS or width > MOST_COLUMNS:
        widest = max(widths, key=widths.__getitem__)
        raise ValueError(
            f"With a column for each category, the table is {rows:,} by {width:,}. "
            f"The limit is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Use a "
            f"sample, or leave columns out with {option('drop')}; the widest is "
            f"{widest!r}."
        )
    if width <= MOST_TREE_COLUMNS and width == len(widths):
        return {}
    rare = min(positive.mean(), 1 - positive.mean())
    searches = {name: s.search(rare) for name, s in NAMED.items() if s.search}
    pairs = _MOST_WORK / (width + _WORK_BESIDES_COLUMNS)
    return {
        name: "with these columns and classes, its search for neighbours is limited "
        f"to {most:,} rows"
        for name, cost in searches.items()
        if rows > (most := int(round((pairs / cost) ** 0.5, -3)))
    }
