"""Notice rows that lie on the line between two others, as SMOTE's do."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from ..validation.labels import Mask
from .codes import first_identical

_ASKED, _NEIGHBOURS = 200, 15
_SHARES = (0.05, 0.9)  # of the table, that an oversampled class can make up
_FEW_VALUES, _MOST_COLUMNS = 20, 30
_SLACK = 1.2  # steps of a column's precision, for values that were rounded or cut off
_ODDS = 20  # against a row lying that near a line by chance

Matrix = NDArray[np.float64]


def _is_between(steps: Matrix) -> bool:
    """Say whether a row lies between two neighbours, given the steps to each."""
    first, second = (steps[side] for side in np.triu_indices(len(steps), 1))
    line = second - first
    along = -(first * line).sum(axis=1) / np.square(line).sum(axis=1)
    is_on = (abs(first + along[:, None] * line) <= _SLACK).all(axis=1)
    # One column fixes the place on the line. Each other one could have missed it.
    room = np.log(np.maximum(abs(line) / (2 * _SLACK), 1))
    is_telling = room.sum(axis=1) - room.max(axis=1) > np.log(_ODDS)
    return bool((is_on & is_telling & (abs(along - 0.5) < 0.48)).any())


def _sorted_distinct(rows: Matrix) -> Matrix:
    """Match `np.unique(rows, axis=0)`, which compares whole rows slowly."""
    places = np.flatnonzero(first_identical(rows.T, len(rows)) == np.arange(len(rows)))
    ranks = np.zeros(len(places), dtype=np.intp)
    for column in rows.T:
        codes = np.unique(column[places], return_inverse=True)[1]
        distinct, ranks = np.unique(ranks * len(places) + codes, return_inverse=True)
        if len(distinct) == len(places):
            break
    return rows[places[np.argsort(ranks)]]


def _share_between(rows: Matrix, precision: Matrix) -> float:
    rows = _sorted_distinct(rows)
    if len(rows) <= _NEIGHBOURS:
        return 0.0
    asked = np.arange(0, len(rows), len(rows) // _ASKED + 1)
    found = np.zeros(len(asked), dtype=bool)
    # SMOTE may have found its neighbours with the columns scaled, or as they were.
    for space in (rows / np.maximum(rows.std(axis=0), precision), rows):
        search = NearestNeighbors(n_neighbors=_NEIGHBOURS + 1, algorithm="brute")
        near = search.fit(space).kneighbors(space[asked], return_distance=False)
        found |= list(map(_is_between, (rows[near] - rows[asked, None]) / precision))
    return float(found.mean())


def interpolated_share(features: pd.DataFrame, members: Mask) -> float:
    """Return the share of a class that is interpolated, if it is beyond chance."""
    if not _SHARES[0] < members.mean() < _SHARES[1]:
        return 0.0
    numbers = features.select_dtypes("number")
    gaps = [np.diff(np.unique(column.dropna())) for _, column in numbers.items()]
    varied = [n for n, gap in enumerate(gaps) if len(gap) >= _FEW_VALUES]
    numbers = numbers.iloc[:, varied[:_MOST_COLUMNS]]
    if numbers.shape[1] < 2:
        return 0.0
    gaps = [gaps[place] for place in varied[:_MOST_COLUMNS]]
    precision = np.maximum([gap.min() for gap in gaps], 1e-6 * numbers.std().to_numpy())
    rows = (numbers - numbers.median()).fillna(0).to_numpy()
    if (share := _share_between(rows[members], precision)) < 0.15:
        return 0.0
    # Smooth sensor traces would line up in both classes, and a grid after shuffling.
    shuffled = np.random.default_rng(0).permuted(rows[members], axis=0)
    by_chance = max(_share_between(r, precision) for r in (rows[~members], shuffled))
    return share if share > 3 * by_chance else 0.0
