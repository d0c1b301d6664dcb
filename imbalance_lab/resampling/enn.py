"""ENN's default vote without a full neighbour search, the slowest part of comparing.

A row survives if `k` rows of its own class are nearer than any row of another. So
find the nearest stranger, then look through the row's own class only until `k`
nearer rows have turned up. With a rare class, that is soon.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours
from imblearn.utils import check_sampling_strategy
from numpy.typing import NDArray

from ..validation.labels import Mask
from .encoding import Matrix
from .neighbours import nearest_others

# Up to here, the library's k-d tree is quicker than any comparing of pairs.
MOST_TREE_COLUMNS = 6
_ASKED_AT_ONCE, _TRIED_AT_ONCE = 1024, 512

Singles = NDArray[np.float32]


def _blocks(rows: Singles) -> list[Singles]:
    return np.split(rows, range(_TRIED_AT_ONCE, len(rows), _TRIED_AT_ONCE))


def _vote(
    asking: Singles, kin: list[Singles], strangers: list[Singles], k: int
) -> tuple[Mask, Mask]:
    """Mark the rows that surely stay, and those too close to call."""
    lengths = np.square(asking[:, :-1]).sum(axis=1)
    # A bound on single precision's error, for rows near enough to matter.
    slack = 1e-6 * asking.shape[1] * (1 + lengths)
    nearest = np.full(len(asking), np.inf, dtype=np.float32)
    for block in strangers:
        np.minimum(nearest, (block @ asking.T).min(axis=0), out=nearest)
    surely, perhaps = np.zeros((2, len(asking)), dtype=np.intp)
    open_rows = np.arange(len(asking))
    for block in kin:
        distances = block @ asking[open_rows].T
        for count, limit in ((surely, nearest - slack), (perhaps, nearest + slack)):
            count[open_rows] += (distances < limit[open_rows]).sum(
                axis=0, dtype=np.int16
            )
        # A row finds itself too.
        open_rows = open_rows[surely[open_rows] <= k]
        if not len(open_rows):
            break
    has_strange_twin = nearest + lengths < slack
    return surely > k, ((surely <= k) & (perhaps > k)) | has_strange_twin


def _unanimous(X: Matrix, y: NDArray[Any], edited: Iterable[Any], k: int) -> Mask:
    """Mark the rows that stay, as the library's ``kind_sel="all"`` does, ties aside."""
    # tried @ asking is the squared distance, less the asking row's own length.
    lengths = np.einsum("ij,ij->i", X, X)
    asking = np.column_stack([X, np.ones(len(X))]).astype(np.float32)
    tried = np.column_stack([-2 * X, lengths]).astype(np.float32)
    mixed = np.random.default_rng(0).permutation(len(X))

    stays, unsure = np.ones(len(X), dtype=bool), np.zeros(len(X), dtype=bool)
    for label in edited:
        own = y[mixed] == label
        kin, strangers = _blocks(tried[mixed[own]]), _blocks(tried[mixed[~own]])
        members = np.flatnonzero(y == label)
        for rows in np.array_split(members, len(members) // _ASKED_AT_ONCE + 1):
            stays[rows], unsure[rows] = _vote(asking[rows], kin, strangers, k)
    if unsure.any():  # left to the library, in double precision
        voters = nearest_others(X, k, unsure)
        stays[unsure] = (y[voters] == y[unsure, None]).all(axis=1)
    return stays


def quickly_edited(sampler: Any, X: Any, y: NDArray[Any]) -> NDArray[np.intp] | None:
    """Return the rows that a sampler would keep, or None if it should run itself."""
    if type(sampler) is not EditedNearestNeighbours:
        return None
    k = sampler.n_neighbors
    if isinstance(k, int) and k >= len(y):
        raise ValueError(
            f"{k} neighbours need at least {k + 1} rows, but there are {len(y)}."
        )
    is_slow = isinstance(X, np.ndarray) and X.shape[1] > MOST_TREE_COLUMNS
    if not (is_slow and sampler.kind_sel == "all" and k in range(1, len(y))):
        return None
    edited = check_sampling_strategy(sampler.sampling_strategy, y, "clean-sampling")
    by_class = np.argsort(y, kind="stable")  # the library's order
    return by_class[_unanimous(X, y, edited, k)[by_class]]
