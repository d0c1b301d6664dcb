"""Deal the rows into folds so that nothing in a test fold has a twin in training."""

from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv

from ..inputs.labels import Mask, as_vector, check_same_length, label_codes

Ids = NDArray[np.intp]

FEWEST_FOLDS = 3
_FEW_VALUES = 50


@dataclass(frozen=True, eq=False)
class Folds:
    """Each row's fold, and a sentence on what was kept together."""

    of_row: Ids
    grouping: str

    @property
    def count(self) -> int:
        return int(self.of_row.max()) + 1


def _row_ids(columns: list[Ids]) -> Ids:
    """Number the distinct rows, given each column's codes."""
    ids = pd.factorize(columns[0])[0]
    for codes in columns[1:]:
        if ids.max() + 1 == len(ids):
            break
        ids = pd.factorize(ids * (codes.max() + 1) + codes)[0]
    return ids


def _repeats(columns: list[Ids]) -> int:
    return len(columns[0]) - len(pd.unique(_row_ids(columns)))


def identical_rows(frame: pd.DataFrame, positive: Mask) -> tuple[Ids | None, str]:
    """Find the rows that repeat, unless chance alone would repeat about as many."""
    columns = [pd.factorize(c, use_na_sentinel=False)[0] for _, c in frame.items()]
    ids = _row_ids(columns)
    distinct = ids.max() + 1
    if not (repeats := len(ids) - distinct):
        return None, "No row repeats another."
    rng = np.random.default_rng(0)  # the decision is about the table, not the seed

    def beyond_chance(rows: Mask) -> bool:
        own = [column[rows] for column in columns]
        by_chance = np.mean(
            [_repeats([rng.permutation(c) for c in own]) for _ in range(3)]
        )
        return bool(_repeats(own) > 2 * by_chance)

    # Shuffling keeps every repeat of a column that tells the rows apart by itself.
    has_key = distinct > _FEW_VALUES and any(c.max() + 1 == distinct for c in columns)
    # Each class is judged too: copies of rare rows vanish among the common ones.
    if has_key or any(map(beyond_chance, (positive | ~positive, positive, ~positive))):
        return ids, f"{repeats:,} rows repeat another; identical rows share a fold."
    return None, (
        f"{repeats:,} rows repeat another, but the columns have so few values that "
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


def _first_rows(ids: Ids) -> Ids:
    return np.unique(ids, return_index=True)[1]


def _assignment(splitter: Any, X: Any, y: Any, groups: Ids | None = None) -> Ids:
    """Return each row's test fold, refusing splits that are not a partition."""
    of_row = np.full(len(y), -1)
    for fold, (train, test) in enumerate(splitter.split(X, y, groups)):
        if (of_row[test] >= 0).any() or len(train) + len(test) != len(y):
            break
        of_row[test] = fold
    else:
        if (of_row >= 0).all():
            return of_row
    raise ValueError(
        "cv must test every row exactly once and train on all the others, as "
        "StratifiedKFold does. For a chronological holdout, use scikit-learn directly."
    )


def _check_count(count: int) -> None:
    if count < FEWEST_FOLDS:
        raise ValueError(
            f"cv must give at least {FEWEST_FOLDS} folds (one each to train, tune "
            f"and test), got {count}."
        )


def _stratified(
    count: int, positive: Mask, units: Ids, are_groups: bool, random_state: int
) -> Ids:
    _check_count(count)
    is_unit_positive = np.bincount(units, weights=positive) > 0
    for name, rows in (("positives", positive), ("negatives", ~positive)):
        if (have := len(np.unique(units[rows]))) < count:
            kind = "" if have == rows.sum() else " in separate groups or distinct rows"
            fewer = f", or use cv={have}" if have >= FEWEST_FOLDS else ""
            raise ValueError(
                f"{count} folds need at least {count} {name}{kind}, but there are "
                f"{have}. Collect more{fewer}."
            )
    if are_groups:
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=random_state)
        return _assignment(splitter, positive, positive, units)
    # Sets of identical rows are small, so dealing one of each keeps the folds even.
    splitter = StratifiedKFold(count, shuffle=True, random_state=random_state)
    return _assignment(splitter, is_unit_positive, is_unit_positive)[units]


def _callers(
    cv: Any, frame: pd.DataFrame, positive: Mask, units: Ids, groups: Ids | None
) -> Ids:
    of_row = _assignment(check_cv(cv), frame, positive, groups)
    _check_count(int(of_row.max()) + 1)
    if groups is not None and (of_row != of_row[_first_rows(groups)][groups]).any():
        raise ValueError(
            "cv puts rows of one group in different folds. Pass a number of folds, "
            "or a splitter that respects groups, such as StratifiedGroupKFold."
        )
    return of_row[_first_rows(units)][units]


def make_folds(
    frame: pd.DataFrame,
    positive: Mask,
    cv: Any,
    groups: ArrayLike | None,
    random_state: int,
) -> Folds:
    """Split checked rows, and refuse folds that could not be scored."""
    units, grouping = identical_rows(frame, positive)
    if units is None:
        units = np.arange(len(frame))
    group_ids = None
    if groups is not None:
        group_ids = label_codes(as_vector(groups, "groups"), "groups")[0]
        check_same_length(X=len(frame), groups=len(group_ids))
        units = _merged(group_ids, units)
        grouping = f"The rows of each group share a fold. {grouping}"
    if isinstance(cv, Integral):
        of_row = _stratified(int(cv), positive, units, groups is not None, random_state)
    else:
        if getattr(cv, "random_state", 0) is None:
            cv = copy(cv)
            cv.random_state = random_state
        of_row = _callers(cv, frame, positive, units, group_ids)
    folds = Folds(of_row, grouping)
    _check_count(folds.count)
    for name, rows in (("positives", positive), ("negatives", ~positive)):
        if not (per_fold := np.bincount(of_row[rows], minlength=folds.count)).all():
            raise ValueError(
                f"Fold {per_fold.argmin()} has no {name}, so it cannot be scored. "
                "Use fewer folds, or stratified ones."
            )
    return folds
