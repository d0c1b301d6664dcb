"""Make synthetic rows into rows that could exist, in the caller's columns and units."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances_argmin

from ..validation.labels import Mask
from .encoding import Encoding, Matrix, as_numbers
from .stages import SYNTHETIC, Rows


def _nearest_real(real: Rows, made: Rows, encoding: Encoding) -> NDArray[np.intp]:
    """Find, for each synthetic row, the nearest real row of its class."""
    nearest = np.empty(len(made.y), dtype=np.intp)
    for label in np.unique(made.y):
        kin, asking = np.flatnonzero(real.y == label), made.y == label
        ends = map(encoding.one_hot, (made.coded[asking], real.coded[kin]))
        nearest[asking] = kin[pairwise_distances_argmin(*ends)]
    return nearest


def _patterns(bits: Mask) -> pd.Index:
    return pd.Index(map(bytes, np.packbits(bits, axis=1)), dtype=object)


def _with_real_indicators(real: Rows, made: Rows, encoding: Encoding) -> Matrix:
    """Give the columns that have two values a combination that some real row has.

    Such columns may be one category, encoded. Taken one by one, they would give
    a row half a category, two of them, or none.
    """
    low, high = real.coded.min(axis=0), real.coded.max(axis=0)
    is_high = real.coded == high
    places = np.flatnonzero((is_high | (real.coded == low)).all(axis=0) & (low < high))
    if not len(places):
        return np.asarray(made.coded)
    # Between two real rows, rounding takes every value from the nearer one.
    seen, bits = is_high[:, places], made.coded[:, places] > (low + high)[places] / 2
    is_new = ~_patterns(bits).isin(_patterns(seen))
    strays = Rows(*(part[is_new] for part in made))
    bits[is_new] = seen[_nearest_real(real, strays, encoding)]
    coded: Matrix = made.coded.copy()
    coded[:, places] = np.where(bits, high[places], low[places])
    return coded


def round_sparse_indicators(real: Any, made: Any) -> None:
    """Keep a sparse matrix's 0/1 columns at 0 or 1."""
    has_others = np.bincount(real.indices[real.data != 1], minlength=real.shape[1]) > 0
    made.data = np.where(has_others[made.indices], made.data, made.data > 0.5)
    made.eliminate_zeros()


def _float_type(column: pd.Series) -> Any:
    """Return a type that holds both a column's own values and those between them."""
    if column.dtype.kind == "f":
        return column.dtype
    if (column.abs() > 2**53).any():
        raise ValueError(
            f"Column {column.name!r} holds integers too large to interpolate exactly. "
            "Drop it if it is an identifier, or convert it to floats."
        )
    return np.dtype(np.float64)


def decoded(
    frame: pd.DataFrame, real: Rows, rows: Rows, encoding: Encoding, keep_gaps: bool
) -> pd.DataFrame:
    """Return real rows exactly as they were given, and synthetic ones like them."""
    is_made = rows.origin == SYNTHETIC
    made = Rows(*(part[is_made] for part in rows))
    coded = _with_real_indicators(real, made, encoding)
    given, between = as_numbers(frame, encoding.numeric), encoding.unscaled(coded)
    if keep_gaps and np.isnan(given).any():
        between[np.isnan(given)[_nearest_real(real, made, encoding)]] = np.nan
    numbers = given[rows.origin]
    numbers[is_made] = between
    table = pd.DataFrame(numbers, columns=encoding.numeric, copy=False)
    for name, dtype in frame.dtypes[encoding.numeric].items():
        if dtype != np.float64:
            table[name] = table[name].astype(_float_type(frame[name]))
    categories = {}
    for place, name in enumerate(encoding.categorical, len(encoding.numeric)):
        first_with = np.unique(real.coded[:, place], return_index=True)[1]
        donors = rows.origin.copy()
        donors[is_made] = first_with[coded[:, place].astype(np.intp)]
        categories[name] = frame[name].take(donors).set_axis(table.index)
    if not categories:
        return table
    return pd.concat([table, pd.DataFrame(categories)], axis=1)[frame.columns]
