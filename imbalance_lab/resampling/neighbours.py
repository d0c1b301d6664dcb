"""Each row's nearest other rows, as imbalanced-learn finds them."""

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
