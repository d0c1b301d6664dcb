"""Find the columns that, alone, know too much about the target."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..metrics.ranking import Ranking
from ..validation.labels import Mask
from .cells import as_word
from .dataset import Ids
from .groups import is_measurement

_PERFECT = 0.995
_FEW_VALUES = 20
_CHANCE = 1e-6


def _partitions(column: pd.Series) -> Iterator[tuple[Ids, list[Any]]]:
    """Divide the rows by value, by having the usual value, and by being filled.

    Each division is a code for each row, -1 for a gap, and the codes' sorted names.
    """
    is_filled = column.notna().to_numpy()
    is_number = column.dtype.kind == "f"
    keys = column.to_numpy() if is_number else pd.factorize(column, sort=True)[0]
    values, counts = np.unique(keys[is_filled], return_counts=True)
    if not is_number or len(values) <= _FEW_VALUES:
        codes, names = pd.factorize(column, sort=True)
        yield codes, names.tolist()
    if is_filled.any():
        is_usual = keys == values[counts.argmax()]
        usual = as_word(column.iloc[int(is_usual.argmax())])
        pair = sorted([usual, f"not {usual}"])
        yield np.where(is_filled, is_usual ^ (pair[0] == usual), -1), pair
    yield np.where(is_filled, 0, -1), ["filled in"]


def _surest_part(
    codes: Ids, names: list[Any], positive: Mask
) -> tuple[int, int, Any] | None:
    """If some parts are nearly all positive, give the largest's hits, rows and name."""
    names = [*names, None]
    hits, rows = (
        np.roll(np.bincount(part + 1, minlength=len(names)), -1)
        for part in (codes[positive], codes)
    )
    is_sure = (hits >= 0.98 * rows) & (
        positive.mean() ** hits < _CHANCE / np.count_nonzero(rows)
    )
    if hits[is_sure].sum() < max(5, 0.05 * positive.sum()):
        return None
    best = np.flatnonzero(is_sure)[hits[is_sure].argsort()[-1]]
    return hits[best], rows[best], names[best]


def _held_out_rates(column: pd.Series, positive: Mask) -> NDArray[Any]:
    """Score each half of each class by the other half's rate for its value."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    half = np.zeros(len(codes), dtype=np.intp)
    for members in (positive, ~positive):
        half[np.flatnonzero(members)[::2]] = 1
    cells = 2 * codes + half
    hits, rows = (
        np.bincount(part, minlength=2 * codes.max() + 2)
        for part in (cells[positive], cells)
    )
    return np.asarray(((hits + positive.mean()) / (rows + 1))[cells ^ 1])


def _auc_either_way(scores: NDArray[Any], positive: Mask) -> float:
    auc = Ranking.of(positive, scores).roc_auc()
    return max(auc, 1 - auc)


def single_column_auc(column: pd.Series, positive: Mask) -> float:
    """Return how well one column ranks the rows, in whichever direction is better."""
    if column.dtype.kind != "f":
        return _auc_either_way(_held_out_rates(column, positive), positive)
    filled = column.fillna(column.median()) if column.hasnans else column
    return _auc_either_way(filled.to_numpy(), positive)


def giveaway(column: pd.Series, positive: Mask) -> str:
    """Say how a column gives the target away, or return an empty string."""
    if (auc := single_column_auc(column, positive)) >= _PERFECT:
        return f"alone, it separates the classes (AUC {auc:.3f})"
    if column.dtype.kind == "f" and not is_measurement(column):
        auc = _auc_either_way(_held_out_rates(column, positive), positive)
        if auc >= _PERFECT:
            return f"its values, taken as codes, separate the classes (AUC {auc:.3f})"
    parts = (_surest_part(*division, positive) for division in _partitions(column))
    if not (found := [part for part in parts if part]):
        return ""
    hits, rows, value = max(found, key=lambda entry: entry[0])
    state = "missing" if value is None else as_word(value)
    return f"where it is {state}, {hits:,} of {rows:,} rows are positive"
