"""Number a column's values, or a table's rows, without a Python step for each row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..validation.labels import Mask
from .dataset import Ids


def sorted_codes(numbers: pd.Series) -> Ids:
    """Number the distinct values from the lowest up; a gap is -1."""
    codes, is_filled = np.full(len(numbers), -1), numbers.notna().to_numpy()
    codes[is_filled] = np.unique(numbers.array[is_filled], return_inverse=True)[1]
    return codes


def first_identical(columns: Iterable[Any], rows: int) -> Ids:
    """Give each row the place of the first row that equals it in all the columns."""
    first = np.arange(rows)
    alike, ids = np.arange(rows), np.zeros(rows, dtype=np.intp)
    for column in columns:
        codes = pd.factorize(column.take(alike))[0] + 1
        ids = pd.factorize(ids * (codes.max(initial=0) + 1) + codes)[0]
        # A row that differs from all others needs no look at its later columns.
        is_shared = np.bincount(ids)[ids] > 1
        alike, ids = alike[is_shared], ids[is_shared]
        if not len(alike):
            return first
    _, starts, sets = np.unique(ids, return_index=True, return_inverse=True)
    first[alike] = alike[starts][sets]
    return first


def is_first_of_its_kind(table: pd.DataFrame) -> Mask:
    """Mark the rows that repeat no earlier row."""
    first = first_identical((column.array for _, column in table.items()), len(table))
    is_first: Mask = first == np.arange(len(table))
    return is_first
