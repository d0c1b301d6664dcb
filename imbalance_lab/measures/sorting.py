"""Sort scores on two threads, in the way that suits the processor."""

from functools import cache
from timeit import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .halves import WORTH_A_THREAD, at_once

_WINDOW = 256  # NumPy sorts up to this many without partitioning them
_WORTH_A_GRID = 8192  # rows
_MOST_ON_A_GRID = 150_000  # more would crowd its cells, and outgrow the cache

Side = tuple[NDArray[np.bool_], NDArray[Any]]


@cache
def _is_partition_slow() -> bool:
    """Time a small trial: on AMD's Zen 4, NumPy's AVX-512 partition step crawls."""
    trial = np.random.default_rng(0).random((16, _WINDOW))
    windows = min(repeat(lambda: np.sort(trial), number=1))
    return min(repeat(lambda: np.sort(trial, axis=None), number=1)) > 4 * windows


def sort_by_grid(scores: NDArray[Any], out: NDArray[Any]) -> None:
    """Sort into `out` without partitioning. Only the speed depends on the grid."""
    # A positive float's bits grow like its logarithm, which spreads a pile near zero.
    keys = scores.view(f"i{scores.itemsize}") if scores.min() > 0 else scores
    cells = np.empty(len(scores), np.uint16)
    with np.errstate(all="ignore"):
        places = np.subtract(keys, keys.min(), out=out.view(keys.dtype))
        np.multiply(places, np.float64(65_535) / places.max(), cells, casting="unsafe")
    # The stable sort is a radix sort on 16 bits, and Timsort on more.
    scores.take(cells.argsort(kind="stable"), out=out, mode="clip")
    for rest in (out, out[_WINDOW // 2 :]):
        rest[: len(rest) - len(rest) % _WINDOW].reshape(-1, _WINDOW).sort()
    out.sort(kind="stable")  # only cells that were wider than a window are left


def _sides(scores: NDArray[Any], out: NDArray[Any]) -> list[Side]:
    """Divide the rows, and the room for them, at a sample's median."""
    sample = np.sort(scores[:: len(scores) // 1000])
    is_low = scores < sample[len(sample) // 2]
    low, high = np.split(out, [np.count_nonzero(is_low)])
    return [(is_low, low), (~is_low, high)]


def _sort(scores: NDArray[Any], out: NDArray[Any]) -> None:
    if len(scores) < _WORTH_A_GRID or scores.itemsize > 8 or not _is_partition_slow():
        out[:] = scores
        out.sort()
    elif len(scores) > _MOST_ON_A_GRID and len((sides := _sides(scores, out))[0][1]):
        for rows, room in sides:
            _sort(scores.compress(rows), room)
    else:
        sort_by_grid(scores, out)


def sorted_copy(scores: NDArray[Any]) -> NDArray[Any]:
    """Return the scores, lowest first. Many are sorted on both sides of a pivot."""
    ordered = np.empty(len(scores), scores.dtype)
    if len(scores) < WORTH_A_THREAD:
        _sort(scores, ordered)
    else:
        sides = _sides(scores, ordered)
        at_once(lambda side: _sort(scores.compress(side[0]), side[1]), *sides)
    return ordered
