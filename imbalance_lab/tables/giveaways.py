"""Find the columns that, alone, know too much about the target."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..metrics.ranking import Ranking
from ..validation.labels import Mask
from .cells import as_word
from .groups import is_measurement

_PERFECT = 0.995
_FEW_VALUES = 20
_CHANCE = 1e-6


def _partitions(column: pd.Series) -> Iterator[pd.Series]:
    """Name each row by its value, by having the usual value, and by being filled."""
    column = column.reset_index(drop=True)
    is_filled = column.notna()
    if column.dtype.kind != "f" or column.nunique() <= _FEW_VALUES:
        yield column
    for usual in column.mode()[:1].tolist():
        names = np.where(column == usual, as_word(usual), f"not {as_word(usual)}")
        yield pd.Series(names).where(is_filled)
    yield pd.Series("filled in", column.index).where(is_filled)


def single_column_auc(column: pd.Series, positive: Mask) -> float:
    """Return how well one column ranks the rows, in whichever direction is better."""
    if column.dtype.kind == "f":
        scores = column.fillna(column.median()).to_numpy()
    else:
        # Each half of each class is scored by the other half's rate for its value.
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        half = np.where(positive, positive.cumsum(), (~positive).cumsum()) % 2
        cells = 2 * codes + half
        hits, rows = (
            np.bincount(cells, w, 2 * codes.max() + 2) for w in (positive, None)
        )
        scores = ((hits + positive.mean()) / (rows + 1))[cells ^ 1]
    auc = Ranking.of(positive, scores).roc_auc()
    return max(auc, 1 - auc)


def giveaway(column: pd.Series, positive: Mask) -> str:
    """Say how a column gives the target away, or return an empty string."""
    if (auc := single_column_auc(column, positive)) >= _PERFECT:
        return f"alone, it separates the classes (AUC {auc:.3f})"
    may_be_codes = column.dtype.kind == "f" and not is_measurement(column)
    if (
        may_be_codes
        and (auc := single_column_auc(column.astype(object), positive)) >= _PERFECT
    ):
        return f"its values, taken as codes, separate the classes (AUC {auc:.3f})"
    found = []
    for names in _partitions(column):
        tally = pd.Series(positive).groupby(names, dropna=False).agg(["sum", "size"])
        is_sure = (tally["sum"] >= 0.98 * tally["size"]) & (
            positive.mean() ** tally["sum"] < _CHANCE / len(tally)
        )
        sure = tally[is_sure].sort_values("sum")
        if sure["sum"].sum() >= max(5, 0.05 * positive.sum()):
            found.append((*sure.iloc[-1], sure.index[-1]))
    if not found:
        return ""
    hits, rows, value = max(found, key=lambda entry: entry[0])
    state = "missing" if pd.isna(value) else as_word(value)
    return f"where it is {state}, {hits:,} of {rows:,} rows are positive"
