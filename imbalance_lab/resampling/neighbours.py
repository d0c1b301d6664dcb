"""Recover what the samplers do not report: a blend's parents, and a row's voters."""

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from ..validation.labels import Mask
from .encoding import Matrix


def nearest_others(
    rows: Matrix, count: int, asking: Mask | slice = slice(None)
) -> NDArray[np.intp]:
    """Return the positions of each asking row's nearest other rows, closest first."""
    search = NearestNeighbors(n_neighbors=count + 1).fit(rows)
    # As in imbalanced-learn, the first one found is taken to be the row itself.
    return np.asarray(search.kneighbors(rows[asking], return_distance=False)[:, 1:])


def blend_parents(kin: Matrix, blends: Matrix, k_neighbors: int) -> NDArray[np.intp]:
    """Return, for each blend, the two rows of `kin` on whose segment it lies."""
    ends = nearest_others(kin, k_neighbors).ravel()
    starts = np.repeat(np.arange(len(kin)), k_neighbors)

    # Going by way of a point on the segment is no detour.
    direct = np.linalg.norm(kin[starts] - kin[ends], axis=1)
    to_kin = np.linalg.norm(blends[:, None] - kin, axis=2)
    segment = (to_kin[:, starts] + to_kin[:, ends] - direct).argmin(axis=1)
    return np.column_stack([starts[segment], ends[segment]])
