"""The last step of every candidate: the caller's estimator, with any labels."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from ..validation.estimators import comes_from, parts, settings
from .weights import balance, weight_argument

Method = TypeVar("Method")

# These name a label, or go by the labels' sorted order.
_BY_LABEL = ("pos_label", "constant", "priors", "class_prior", "monotonic_cst")
_OF_CLASS_ONE = ("average_precision", "f1", "jaccard", "precision", "recall")


def if_estimator_has(method: str) -> Callable[[Method], Method]:
    """Offer a method only if the estimator inside has it."""
    return available_if(lambda self: hasattr(self.estimator, method))  # type: ignore[no-any-return]


def _refers_to_labels(estimator: Any, labels: set[Any]) -> bool:
    """Say whether some setting would change its meaning if the labels were renamed."""
    if any(comes_from(part, "xgboost") for part in parts(estimator)):
        return False  # it takes nothing but 0 and 1
    return any(
        (name in _BY_LABEL and value is not None)
        or (
            name == "class_weight"
            and isinstance(value, Mapping)
            and set(value) <= labels
        )
        or (name == "sampling_strategy" and not isinstance(value, str | float))
        or (name == "scoring" and "pos_label" in repr(value))
        for name, value in settings(estimator)
    )


def label_seen_as_one(estimator: Any, classes: list[Any]) -> Hashable | None:
    """Return the positive label, or None if the estimator must keep the caller's."""
    if set(classes) == {0, 1} and not isinstance(classes[0], bool):
        return None
    if not _refers_to_labels(estimator, set(classes)):
        return classes[1]  # type: ignore[no-any-return]
    for name, value in settings(estimator):
        if name == "scoring" and value in _OF_CLASS_ONE and classes[1] != 1:
            raise ValueError(
                f"scoring={value!r} measures class 1, but another setting names your "
                f"labels, in which {classes[1]!r} is positive. Give y and that setting "
                "as 0 and 1."
            )
    return None


class ModelStep(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fits a copy of `estimator`, with balanced class weights if `weighted`.

    Given a `pos_label`, the copy sees that class as 1 and the other as 0. The
    answers are always in the caller's labels.
    """

    def __init__(
        self, estimator: Any, pos_label: Hashable | None = None, weighted: bool = False
    ) -> None:
        self.estimator = estimator
        self.pos_label = pos_label
        self.weighted = weighted

    def fit(self, X: Any, y: NDArray[Any], sample_weight: Any = None) -> "ModelStep":
        self.classes_ = np.unique(y)
        if self.pos_label is not None:
            y = (y == self.pos_label).astype(np.int64)
        model = clone(self.estimator)
        arguments = balance(model, y) if self.weighted else {}
        if sample_weight is not None:
            name = weight_argument(model)
            arguments[name] = sample_weight * arguments.get(name, 1)
        self.estimator_ = model.fit(X, y, **arguments)
        return self

    @property
    def _order(self) -> int:
        """-1 if the copy has the classes the other way round, and otherwise 1."""
        return -1 if self.classes_[0] == self.pos_label else 1

    def predict(self, X: Any) -> Any:
        is_second = self.estimator_.predict(X) == self.estimator_.classes_[1]
        return self.classes_[:: self._order][is_second.astype(np.intp)]

    @if_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)[:, :: self._order]

    @if_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(X) * self._order
