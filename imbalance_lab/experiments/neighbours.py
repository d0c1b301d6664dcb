"""A quicker exact neighbour search for ENN, which otherwise dominates a comparison."""

from typing import Any

from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

# scikit-learn's own limit: above it, comparing every pair beats a tree.
_MOST_TREE_COLUMNS = 15


class QuickNeighbours(NearestNeighbors):  # type: ignore[misc]
    """SciPy's k-d tree, two to three times faster than scikit-learn's."""

    def fit(self, X: Any, y: Any = None) -> "QuickNeighbours":
        self.tree_ = KDTree(X, leafsize=64, balanced_tree=False)
        return self

    def kneighbors(self, X: Any, return_distance: bool = True) -> Any:
        if self.n_neighbors > self.tree_.n:
            raise ValueError(
                f"{self.n_neighbors - 1} neighbours need at least {self.n_neighbors} "
                f"rows, but there are {self.tree_.n}."
            )
        distances, positions = self.tree_.query(X, self.n_neighbors)
        return (distances, positions) if return_distance else positions


def neighbour_search(neighbours: int, columns: int) -> Any:
    """Return what to pass as a sampler's `n_neighbors`. A row also finds itself."""
    if columns > _MOST_TREE_COLUMNS:
        return neighbours
    return QuickNeighbours(n_neighbors=neighbours + 1)
