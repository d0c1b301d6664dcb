"""Set aside the negatives that need no sorting, because no positive scores near them.

A fine grid is laid over the scores. A row in a cell with no positive is only counted.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation.labels import Mask
from .tally import Counts, batches, has_few_values

_CELLS_PER_LEVEL = 24


def can_sieve(scores: NDArray[Any], levels: NDArray[Any]) -> bool:
    """Say whether sieving would pay, and the grid's arithmetic cannot overflow."""
    return (
        len(scores) >= max(20_000, 40 * len(levels))
        and scores.dtype.kind == "f"
        and 1e-20 < float(levels[-1]) - float(levels[0]) < 1e20
        and not has_few_values(scores)
    )


def sieve(
    positive: Mask, scores: NDArray[Any], levels: NDArray[Any]
) -> tuple[NDArray[Any], Counts]:
    """Return the negatives that are kept, and how many others lie below each level."""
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
    level_cells = cells(levels)
    is_new = np.diff(level_cells, prepend=-1) > 0
    occupied, level_place = level_cells[is_new], is_new.cumsum() - 1
    bounds = np.column_stack([occupied, occupied + 1]).ravel()
    count = len(bounds) + 1
    zone_of = np.repeat(
        np.arange(count, dtype=np.min_scalar_type(count)),
        np.diff(bounds, prepend=0, append=size + 3),
    )

    kept, totals = [], np.zeros(count, dtype=np.int64)
    for batch in batches(len(scores), count):
        zones = zone_of.take(cells(scores[batch]), mode="clip")
        totals += np.bincount(zones, minlength=count)
        is_near = (zones & 1).astype(bool)
        kept.append(scores[batch].compress(is_near & ~positive[batch]))
    return np.concatenate(kept), totals[::2].cumsum()[level_place]
