"""Count how often each distinct score occurs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Counts = NDArray[np.int64]

_SAMPLE = 1024


def batches(rows: int, at_least: int = 0) -> list[slice]:
    """Cut the rows into pieces small enough to stay in the processor's cache."""
    step = max(at_least, 32_768)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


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
        ordered = np.sort(scores)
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

    def at_or_above(self, thresholds: Any) -> Any:
        """Count the scores at or above each threshold."""
        return self.total - self.before(self.values.searchsorted(thresholds))

    def around(self, marks: NDArray[Any]) -> tuple[Counts, Counts]:
        """Count the scores below each mark, and those equal to it."""
        if not self.total:
            return np.zeros(len(marks), np.int64), np.zeros(len(marks), np.int64)
        places = self.values.searchsorted(marks)
        is_there = self.values.take(places, mode="clip") == marks
        below = self.before(places)
        return below, self.before(places + is_there) - below
