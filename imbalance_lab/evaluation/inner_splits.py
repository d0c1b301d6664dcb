"""Keep each group in one fold of the cross-validation inside a caller's estimator."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import PredefinedSplit, StratifiedGroupKFold
from sklearn.pipeline import Pipeline

from ..tables.dataset import Dataset
from ..tables.duplicates import inseparable_rows
from ..validation.estimators import is_estimator, parts
from .model_step import ModelStep

_USUAL_FOLDS = 5


def cross_validates(part: Any) -> bool:
    return "cv" in part.get_params(deep=False)


def _given_every_row(estimator: Any) -> Iterator[Any]:
    """Yield the parts that are fitted on all the training rows, in their order."""
    if isinstance(estimator, Pipeline):
        members = [step for _, step in estimator.steps]
    elif isinstance(estimator, VotingClassifier):
        members = [member for _, member in estimator.estimators]
    elif isinstance(estimator, ModelStep):
        members = [estimator.estimator]
    else:
        routes = getattr(
            estimator, "transformers", getattr(estimator, "transformer_list", [])
        )
        members = [route[1] for route in routes]
    yield estimator
    for member in filter(is_estimator, members):
        yield from _given_every_row(member)


def _splits(cv: Any, data: Dataset) -> Any:
    units = inseparable_rows(data)[0]
    if "Group" in type(cv).__name__:
        return list(cv.split(units, data.positive, units))
    count = cv if isinstance(cv, Integral) else getattr(cv, "n_splits", _USUAL_FOLDS)
    folds = StratifiedGroupKFold(count).split(units, data.positive, units)
    fold_of_row = np.empty(len(data), dtype=np.intp)
    for fold, (_, test) in enumerate(folds):
        fold_of_row[test] = fold
    return PredefinedSplit(fold_of_row)


def keep_groups_together(pipeline: Any, data: Dataset) -> None:
    """Replace each inner `cv` by splits of these rows that respect their groups."""
    reachable = list(filter(cross_validates, _given_every_row(pipeline)))
    for part in filter(cross_validates, parts(pipeline)):
        if not any(part is other for other in reachable):
            raise ValueError(
                f"{type(part).__name__} cross-validates on only some of the rows, "
                "where the groups cannot reach it, so it would split them. Keep one "
                "level of cross-validation inside the estimator."
            )
    for part in reachable:
        part.set_params(cv=_splits(part.cv, data))
