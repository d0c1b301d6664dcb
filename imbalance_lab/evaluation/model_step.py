"""The last step of every candidate: the caller's estimator, weighted if asked."""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

Method = TypeVar("Method")


def if_estimator_has(method: str) -> Callable[[Method], Method]:
    """Offer a method only if the estimator inside has it."""
    return available_if(lambda self: hasattr(self.estimator, method))  # type: ignore[no-any-return]


def _weighted(model: Any, y: NDArray[Any]) -> dict[str, Any]:
    """Balance the classes' weights; return any arguments that `fit` then needs."""
    last, prefix = model, ""
    while isinstance(last, Pipeline):
        name, last = last.steps[-1]
        prefix += f"{name}__"
    if "class_weight" in last.get_params(deep=False):
        last.set_params(class_weight="balanced")
    elif has_fit_parameter(last, "sample_weight"):
        return {f"{prefix}sample_weight": compute_sample_weight("balanced", y)}
    elif names := [n for n in last.get_params() if n.endswith("__class_weight")]:
        last.set_params(**dict.fromkeys(names, "balanced"))
    else:
        raise ValueError(
            f"{type(last).__name__} accepts neither class_weight nor sample_weight."
        )
    return {}


class ModelStep(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fits a copy of `estimator`, with balanced class weights if `weighted`."""

    def __init__(self, estimator: Any, weighted: bool = False) -> None:
        self.estimator = estimator
        self.weighted = weighted

    def fit(self, X: Any, y: NDArray[Any]) -> "ModelStep":
        model = clone(self.estimator)
        options = _weighted(model, y) if self.weighted else {}
        self.estimator_ = model.fit(X, y, **options)
        self.classes_ = self.estimator_.classes_
        return self

    def predict(self, X: Any) -> Any:
        return self.estimator_.predict(X)

    @if_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    @if_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(X)
