"""Set aside the rows that need no sorting, because no positive scores near them.

A fine grid is laid over the scores. A row in a cell with no positive is only counted.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .halves import WORTH_A_THREAD, on_both_halves

_CELLS_PER_LEVEL = 24
_ROWS_AT_ONCE = 65_536  # few enough to stay in the processor's cache


def can_sieve(scores: NDArray[Any], levels: NDArray[Any]) -> bool:
    """Say whether sieving would pay, and the grid's arithmetic cannot overflow."""
    is_sparse = len(scores) >= max(50_000, 40 * len(levels))
    span = float(levels[-1]) - float(levels[0])
    return is_sparse and scores.dtype.kind == "f" and 1e-20 < span < 1e20


def sieve(
    scores: NDArray[Any], levels: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Return the scores that are kept, and how many others lie below each level."""
    size = _CELLS_PER_LEVEL * len(levels)
    scale = size / (float(levels[-1]) - float(levels[0]))

    def cells(values: NDArray[Any]) -> NDArray[np.intp]:
        # Rounding may merge two scores' cells, but never swaps their order.
        with np.errstate(over="ignore"):
            places = values - levels[0]
            places *= scale
        places += 1.5
        return np.asarray(places.clip(0, size + 2, out=places), dtype=np.intp)

    # Cells with a positive get odd numbers, and the stretches between them even ones.
    occupied, level_place = np.unique(cells(levels), return_inverse=True)
    bounds = np.column_stack([occupied, occupied + 1]).ravel()
    count = len(bounds) + 1
    zone_of = np.repeat(
        np.arange(count, dtype=np.min_scalar_type(count)),
        np.diff(bounds, prepend=0, append=size + 3),
    )

    def sift(part: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
        kept, totals = [], np.zeros(count, dtype=np.int64)
        for values in np.array_split(part, len(part) // max(_ROWS_AT_ONCE, count) + 1):
            zones = zone_of.take(cells(values), mode="clip")
            totals += np.bincount(zones, minlength=count)
            kept.append(values.compress((zones & 1).astype(bool)))
        return np.concatenate(kept), totals

    is_small = len(scores) < WORTH_A_THREAD
    parts = [sift(scores)] if is_small else on_both_halves(sift, scores)
    between = np.sum([totals[::2] for _, totals in parts], axis=0)
    return np.concatenate([kept for kept, _ in parts]), between.cumsum()[level_place]
