"""Check what each row counts for: its weight, or the cost of a mistake on it."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .labels import Mask, as_vector, check_same_length
from .wording import counted, option

Amounts = NDArray[np.float64]


def as_amounts(values: Any, name: str) -> Amounts:
    """Return finite numbers that are 0 or more, or name the first row that is not."""
    cells = pd.Series(as_vector(values, name), copy=False)
    is_text = cells.dtype.kind not in "biuf"
    numbers = pd.to_numeric(cells.astype(object), errors="coerce") if is_text else cells
    amounts = numbers.to_numpy(np.float64, na_value=np.nan)
    if (bad := np.flatnonzero(~(np.isfinite(amounts) & (amounts >= 0)))).size:
        first, place = cells.iloc[bad[:1]].tolist()[0], f"position {bad[0]}"
        if isinstance(values, pd.Series) and values.index.name:
            place = f"{values.index.name} {values.index[bad[0]]}"
        raise ValueError(
            f"{name} must hold numbers of 0 or more, but does not in "
            f"{counted(len(bad), 'row')}: {place} "
            f"{'is empty' if pd.isna(first) else f'holds {first!r}'}. Correct those."
        )
    return amounts


def as_weights(values: Any, positive: Mask, name: str = "sample_weight") -> Amounts:
    """Return a weight for each row, with some weight in each class."""
    weights = as_amounts(values, name)
    check_same_length(y_true=len(positive), **{name: len(weights)})
    for kind, members in (("positive", positive), ("negative", ~positive)):
        if not weights[members].any():
            raise ValueError(f"{name} is 0 for every {kind}, so one class is left.")
    return weights


def check_prevalence(prevalence: object) -> None:
    if not (isinstance(prevalence, Real) and 0 < float(prevalence) < 1):
        raise ValueError(
            f"{option('prevalence').rstrip('=')} must be a share between 0 and 1, such "
            f"as 0.01 for one row in a hundred, got {prevalence!r}."
        )
