"""Run ENN on labels of any type, by the quickest way that gives the library's rows."""

from typing import Any

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours
from imblearn.utils import check_sampling_strategy
from numpy.typing import NDArray
from sklearn.base import clone

from .encoding import Matrix
from .neighbours import MOST_TREE_COLUMNS, unanimous


class Editing:
    """Stands in for `EditedNearestNeighbours`, or a sampler that repeats it."""

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def fit_resample(self, X: Matrix, y: NDArray[Any]) -> tuple[Matrix, NDArray[Any]]:
        self.sample_indices_ = self._kept(X, y)
        return X[self.sample_indices_], y[self.sample_indices_]

    def _kept(self, X: Matrix, y: NDArray[Any]) -> NDArray[np.intp]:
        sampler, k = self.sampler, self.sampler.n_neighbors
        if isinstance(k, int) and k >= len(y):
            raise ValueError(
                f"{k} neighbours need at least {k + 1} rows, but there are {len(y)}."
            )
        edited = check_sampling_strategy(sampler.sampling_strategy, y, "clean-sampling")
        if (
            type(sampler) is EditedNearestNeighbours
            and sampler.kind_sel == "all"
            and k in range(1, len(y))
            and X.shape[1] > MOST_TREE_COLUMNS
        ):
            by_class = np.argsort(y, kind="stable")  # the library's order
            return by_class[unanimous(X, y, edited, k)[by_class]]
        # SciPy takes the mode of numbers only, so text and booleans are numbered.
        classes, codes = np.unique(y, return_inverse=True)
        numbered = clone(sampler)
        if not isinstance(sampler.sampling_strategy, str):
            places = map(classes.tolist().index, edited)
            numbered.set_params(sampling_strategy=list(places))
        numbered.fit_resample(X, codes)
        return np.asarray(numbered.sample_indices_)
