"""How many independent rows some weighted rows are worth.

A weight says how many rows of the population one sampled row stands for. So it moves
an estimate, but adds no evidence: a few heavy rows are worth less than many light ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Bins(NamedTuple):
    """One class's weight in each bin, the sums of its squared weights, and its rows."""

    weights: NDArray[Any]
    squares: NDArray[Any]
    rows: int

    @classmethod
    def of(cls, places: NDArray[np.intp], weights: NDArray[Any], size: int) -> "Bins":
        sums = (np.bincount(places, each, size) for each in (weights, weights**2))
        return cls(next(sums), next(sums), int(np.count_nonzero(weights)))

    @property
    def typical(self) -> float:
        """The weight of the row that a random unit of weight belongs to."""
        return float(self.squares.sum() / (self.weights.sum() or 1))

    @property
    def effective_rows(self) -> float:
        """Kish's effective sample size."""
        return float(self.weights.sum() / (self.typical or 1))


def effective_count(weights: NDArray[Any]) -> float:
    """Return Kish's effective sample size, from each row's weight."""
    return float(weights.sum() ** 2 / (weights @ weights))


def row_size(weights: Any, squares: Any, typical: float) -> Any:
    """Return a bin's typical weight. One imagined row keeps it defined when empty."""
    return (squares + typical**2) / (weights + typical)


def reweighted(share: Any, hit_size: Any, miss_size: Any) -> Any:
    """Turn the hits' share of the rows into their share of the weight."""
    return share * hit_size / (share * hit_size + (1 - share) * miss_size)
