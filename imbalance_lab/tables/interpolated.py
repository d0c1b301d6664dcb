"""Notice rows that lie on the line between two others, as SMOTE's do."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation.labels import Mask

_ASKED, _NEIGHBOURS = 200, 15
_SHARES = (0.05, 0.9)  # of the table, that an oversampled class can make up
_FEW_VALUES, _MOST_COLUMNS = 20, 30


def _share_between(rows: NDArray[np.float64]) -> float:
    """Return the share of rows with two near neighbours in opposite directions."""
    rows = np.unique(rows, axis=0)
    if len(rows) <= _NEIGHBOURS:
        return 0.0
    asked = rows[:: len(rows) // _ASKED + 1]
    lengths = np.square(rows).sum(axis=1)
    nearest = [
        np.argpartition(lengths - 2 * rows @ a, _NEIGHBOURS)[: _NEIGHBOURS + 1].copy()
        for a in asked
    ]
    steps = rows[np.array(nearest)] - asked[:, None]
    # A step along one or two columns lines up by chance, on any grid of values.
    moves = abs(steps) > abs(steps).max(axis=2, keepdims=True) / 10
    steps *= (moves.sum(axis=2) >= min(3, rows.shape[1]))[..., None]
    steps /= np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-300)
    cosines = (steps @ steps.transpose(0, 2, 1)).min(axis=(1, 2))
    # With more columns a near miss is rarer, which leaves room for rounded values.
    slack = {2: 1e-8, 3: 3e-5}.get(rows.shape[1], 3e-4)
    return float(np.mean(cosines < slack - 1))


def interpolated_share(features: pd.DataFrame, members: Mask) -> float:
    """Return the share of a class that is interpolated, if it is beyond chance."""
    numbers = features.select_dtypes("number")
    numbers = numbers.loc[:, numbers.nunique() > _FEW_VALUES].iloc[:, :_MOST_COLUMNS]
    if numbers.shape[1] < 2 or not _SHARES[0] < members.mean() < _SHARES[1]:
        return 0.0
    rows = (
        (numbers.fillna(numbers.median()) - numbers.mean()) / numbers.std()
    ).to_numpy()
    if (share := _share_between(rows[members])) < 0.15:
        return 0.0
    # Smooth sensor traces would line up in both classes, and a grid after shuffling.
    shuffled = np.random.default_rng(0).permuted(rows[members], axis=0)
    by_chance = max(_share_between(rows[~members]), _share_between(shuffled))
    return share if share > 3 * by_chance else 0.0
