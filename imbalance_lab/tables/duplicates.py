"""Find identical rows, and the units of rows that must stay together."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..validation.labels import Mask
from ..validation.wording import counted
from .codes import first_identical
from .dataset import Dataset, Ids

_FEW_VALUES = 50


def _repeats(columns: list[Ids]) -> int:
    rows = len(columns[0])
    return int(np.count_nonzero(first_identical(columns, rows) != np.arange(rows)))


def _columns(features: Any) -> list[Any]:
    """Return a table's columns, or one column that holds each sparse row whole."""
    if not sparse.issparse(features):
        return [column.array for _, column in features.items()]
    places, values = (
        np.split(part, features.indptr[1:-1])
        for part in (features.indices, features.data)
    )
    rows = [p.tobytes() + v.tobytes() for p, v in zip(places, values, strict=True)]
    return [np.array(rows, dtype=object)]


def identical_rows(features: Any, positive: Mask) -> tuple[Ids | None, str]:
    """Find the rows that repeat, unless chance alone would repeat about as many."""
    values = _columns(features)
    ids = pd.factorize(first_identical(values, len(positive)))[0]
    distinct = ids.max() + 1
    if not (repeats := len(ids) - distinct):
        return None, "No row repeats another."
    columns = [pd.factorize(column, use_na_sentinel=False)[0] for column in values]
    rng = np.random.default_rng(0)  # the decision is about the table, not the seed

    def beyond_chance(rows: Mask) -> bool:
        own = [column[rows] for column in columns]
        by_chance = np.mean(
            [_repeats([rng.permutation(c) for c in own]) for _ in range(3)]
        )
        return bool(_repeats(own) > 2 * by_chance)

    found = counted(repeats, "row repeats", "rows repeat")
    # Shuffling keeps every repeat of a column that tells the rows apart by itself.
    has_key = distinct > _FEW_VALUES and any(c.max() + 1 == distinct for c in columns)
    # Each class is judged too: copies of rare rows vanish among the common ones.
    if has_key or any(map(beyond_chance, (positive | ~positive, positive, ~positive))):
        return ids, f"{found} another; identical rows share a fold."
    return None, (
        f"{found} another, but the columns have so few values that "
        "chance explains it; they were split like any others."
    )


def _merged(first: Ids, second: Ids) -> Ids:
    """Number the sets of rows that are linked through either kind of id."""
    offset = first.max() + 1
    size = offset + second.max() + 1
    links = sparse.coo_array(
        (np.ones(len(first)), (first, offset + second)), (size, size)
    )
    linked: Ids = connected_components(links, directed=False)[1]
    return pd.factorize(linked[first])[0]


def inseparable_rows(data: Dataset) -> tuple[Ids, str]:
    """Number the units that no split may divide, and say what joins them."""
    twins, said = identical_rows(data.features, data.positive)
    units = np.arange(len(data)) if twins is None else twins
    if data.groups is None:
        return units, said
    return _merged(data.groups, units), f"The rows of each group share a fold. {said}"
