"""`Plan`: which rows train, tune and test, and why."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv

from ..tables.dataset import Dataset, Ids
from ..tables.duplicates import inseparable_rows
from ..validation.estimators import seeded_splitter
from ..validation.labels import Mask, scarcest_class

FEWEST_FOLDS = 3
_PLENTIFUL = 400  # rows of each class in a fold


class Split(NamedTuple):
    """A model trained on some folds scores one other fold."""

    train: tuple[int, ...]
    fold: int


class Round(NamedTuple):
    """A test, and the splits whose scores set its threshold."""

    test: Split
    tuning: tuple[Split, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    """Each row's fold, what is done with the folds, and what was kept together."""

    fold_of_row: Ids
    units: Ids  # rows with one number are never divided between training and test
    rounds: tuple[Round, ...]
    final: tuple[Split, ...]  # their scores make the choice, and set its threshold
    reason: str
    is_forward: bool = False

    @classmethod
    def nested(
        cls, fold_of_row: Ids, units: Ids, reason: str, is_plentiful: bool = False
    ) -> "Plan":
        """Test each fold once, and tune by cross-validating on the others.

        Where both classes are plentiful, one other fold is enough to tune on.
        """

        def each_held_out(folds: tuple[int, ...]) -> tuple[Split, ...]:
            return tuple(Split(tuple(f for f in folds if f != k), k) for k in folds)

        tests, rounds = each_held_out(tuple(range(fold_of_row.max() + 1))), []
        for test in tests:
            tuning = each_held_out(test.train)
            if is_plentiful:  # neighbours tune for each other, and so share a fit
                partner = test.fold ^ 1 if test.fold ^ 1 in test.train else 0
                tuning = tuple(split for split in tuning if split.fold == partner)
            rounds.append(Round(test, tuning))
        return cls(fold_of_row, units, tuple(rounds), tests, reason)

    @property
    def tests(self) -> tuple[Split, ...]:
        return tuple(each.test for each in self.rounds)

    @property
    def round_of_row(self) -> Ids:
        """The round that tests each row, or -1."""
        rounds = np.full(self.fold_of_row.max() + 1, -1)
        rounds[[test.fold for test in self.tests]] = range(len(self.rounds))
        return rounds[self.fold_of_row]

    def fits(self) -> dict[tuple[int, ...], list[int]]:
        """List the training sets, and the folds that each scores.

        A model trained without folds i and j tunes for both, so five folds need
        5 + 10 fits.
        """
        scored: dict[tuple[int, ...], list[int]] = {}
        tuning = (split for each in self.rounds for split in each.tuning)
        for split in dict.fromkeys((*self.tests, *tuning)):
            scored.setdefault(split.train, []).append(split.fold)
        return scored

    def rows(self, *folds: int) -> Mask:
        return np.isin(self.fold_of_row, folds)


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
        "StratifiedKFold does. To test on later rows, pass time= instead."
    )


def check_fold_count(count: int) -> None:
    if count < FEWEST_FOLDS:
        raise ValueError(
            f"cv must give at least {FEWEST_FOLDS} folds (one each to train, tune "
            f"and test), got {count}."
        )


def _stratified(count: int, data: Dataset, units: Ids, random_state: int) -> Ids:
    check_fold_count(count)
    is_positive, have = scarcest_class(data.positive, units)
    if have < count:
        is_rows = have == (data.positive == is_positive).sum()
        kind = "" if is_rows else " in separate groups or distinct rows"
        fewer = f", or use cv={have}" if have >= FEWEST_FOLDS else ""
        raise ValueError(
            f"{count} folds need at least {count} "
            f"{'positives' if is_positive else 'negatives'}{kind}, but there are "
            f"{have}. Collect more{fewer}."
        )
    if data.groups is not None:
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=random_state)
        return _assignment(splitter, data.positive, data.positive, units)
    # Sets of identical rows are small, so dealing one of each keeps the folds even.
    is_unit_positive = np.bincount(units, weights=data.positive) > 0
    splitter = StratifiedKFold(count, shuffle=True, random_state=random_state)
    return _assignment(splitter, is_unit_positive, is_unit_positive)[units]


def _callers(cv: Any, data: Dataset, units: Ids) -> Ids:
    groups = data.groups
    of_row = _assignment(check_cv(cv), data.features, data.positive, groups)
    if groups is not None and (of_row != of_row[_first_rows(groups)][groups]).any():
        raise ValueError(
            "cv puts rows of one group in different folds. Pass a number of folds, "
            "or a splitter that respects groups, such as StratifiedGroupKFold."
        )
    return of_row[_first_rows(units)][units]


def make_plan(data: Dataset, cv: Any, random_state: int) -> Plan:
    """Deal the rows into folds, so that no test row has a twin in training."""
    units, reason = inseparable_rows(data)
    if isinstance(cv, Integral):
        of_row = _stratified(int(cv), data, units, random_state)
    else:
        of_row = _callers(seeded_splitter(cv, random_state), data, units)
    check_fold_count(count := int(of_row.max()) + 1)
    fewest = len(data)
    for name, rows in (("positives", data.positive), ("negatives", ~data.positive)):
        if not (per_fold := np.bincount(of_row[rows], minlength=count)).all():
            raise ValueError(
                f"Fold {per_fold.argmin()} has no {name}, so it cannot be scored. "
                "Use fewer folds, or stratified ones."
            )
        fewest = min(fewest, per_fold.min())
    return Plan.nested(of_row, units, reason, fewest >= _PLENTIFUL)


def check_weighted_folds(plan: Plan, data: Dataset) -> None:
    """Refuse weights that leave a fold with one class."""
    if data.weights is None:
        return
    for fold in {fold for folds in plan.fits().values() for fold in folds}:
        rows = plan.rows(fold)
        if not np.bincount(data.positive[rows], data.weights[rows], 2).all():
            raise ValueError(
                "In one fold, every row of a class has the weight 0, so it cannot be "
                "scored. Remove the rows that weigh nothing."
            )
