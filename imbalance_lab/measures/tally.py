"""Count how often each distinct score occurs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .halves import in_halves
from .sorting import sorted_copy

Counts = NDArray[np.int64]

_SAMPLE = 1024


def has_few_values(scores: NDArray[Any]) -> bool:
    """Guess, from a sample, whether counting by hash would beat sorting."""
    if len(scores) < 16 * _SAMPLE or scores.itemsize > 8:  # pandas hashes up to 64 bits
        return False
    sample = scores[:: len(scores) // _SAMPLE]
    return len(pd.unique(sample)) < len(sample) / 2


@dataclass(frozen=True)
class Tally:
    """The distinct values among some scores, and how many scores lie below each."""

    values: NDArray[Any]  # lowest first
    total: int
    # The scores below each value, then the total. Without ties it is not stored.
    starts: Counts | None

    @classmethod
    def of(cls, scores: NDArray[Any]) -> "Tally":
        if has_few_values(scores):
            seen = pd.Series(scores, copy=False).value_counts(sort=False).sort_index()
            return cls(seen.index.to_numpy(), len(scores), np.append(0, seen.cumsum()))
        ordered = sorted_copy(scores)
        is_new = np.ones(len(ordered) + 1, dtype=bool)
        np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:-1])
        if is_new.all():
            return cls(ordered, len(scores), None)
        starts = np.flatnonzero(is_new)
        return cls(ordered.take(starts[:-1]), len(scores), starts)

    def counts(self) -> Counts:
        """Return how many scores have each value."""
        if self.starts is None:
            return np.broadcast_to(np.int64(1), self.total)
        return np.diff(self.starts)

    def before(self, places: Any) -> Any:
        """Count the scores below the values at these places."""
        return places if self.starts is None else self.starts[places]

    def from_cut(self, cuts: Any) -> Any:
        """Count the scores at or above each cut."""
        return self.total - self.before(self.values.searchsorted(cuts))

    def around(self, marks: NDArray[Any]) -> tuple[Counts, Counts]:
        """Count the scores below each mark, and those equal to it."""
        below, at = np.zeros((2, len(marks)), dtype=np.int64)

        def search(rows: slice) -> None:
            places = self.values.searchsorted(marks[rows])
            below[rows] = self.before(places)
            at[rows] = self.values.take(places, mode="clip") == marks[rows]
            if self.starts is not None:
                at[rows] *= self.starts.take(places + 1, mode="clip") - below[rows]

        if self.total:
            in_halves(search, len(marks))
        return below, at
