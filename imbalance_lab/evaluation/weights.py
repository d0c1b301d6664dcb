"""Weight a model's classes, and notice a model that is rebalanced already."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from ..validation.estimators import comes_from, parts, settings

# Each setting that weights the classes, with the values at which it does not.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    "class_weight": (None,),
    "class_weights": (None,),
    "auto_class_weights": (None, "None"),
    "scale_pos_weight": (None, 1),
    "is_unbalance": (None, False, "false"),
    "is_unbalanced": (None, False, "false"),
    "neg_bagging_fraction": (None, 1),
    "fit_prior": (True,),
    "priors": (None,),
    "class_prior": (None,),
    "unbalance": (None, False, "false"),
}


def own_remedy(estimator: Any) -> str:
    """Name what already weights or resamples the classes in a model, if anything."""
    for part in parts(estimator):
        if hasattr(part, "fit_resample") or comes_from(part, "imblearn.ensemble"):
            return f"resampled by {type(part).__name__}"
    for name, value in settings(estimator):
        if name not in _NEUTRAL or (not np.ndim(value) and value in _NEUTRAL[name]):
            continue
        if not (isinstance(value, dict) and len(set(value.values())) == 1):
            return f"weighted by {name}={value!r}"
    return ""


def balance(model: Any, y: NDArray[Any]) -> dict[str, Any]:
    """Balance a model's class weights; return any arguments that `fit` then needs."""
    if isinstance(model, Pipeline):
        name, last = model.steps[-1]
        return {f"{name}__{key}": value for key, value in balance(last, y).items()}
    if "class_weight" in model.get_params(deep=False):
        model.set_params(class_weight="balanced")
        return {}
    if has_fit_parameter(model, "sample_weight") or hasattr(model, "estimators"):
        return {"sample_weight": compute_sample_weight("balanced", y)}
    if hasattr(model, "estimator"):  # a search passes its arguments on
        return balance(model.estimator, y)
    raise ValueError(
        f"{type(model).__name__} accepts neither class_weight nor sample_weight."
    )


def weight_argument(model: Any) -> str:
    """Name the argument through which a model's `fit` takes the rows' weights."""
    if isinstance(model, Pipeline):
        for _, step in model.steps:
            if hasattr(step, "fit_resample"):
                raise ValueError(
                    f"Weights cannot follow the rows through {type(step).__name__}. "
                    "Take it out of the pipeline, and pass it in strategies."
                )
        name, last = model.steps[-1]
        return f"{name}__{weight_argument(last)}"
    if has_fit_parameter(model, "sample_weight") or hasattr(model, "estimators"):
        return "sample_weight"
    if hasattr(model, "estimator"):  # a search passes its arguments on
        return weight_argument(model.estimator)
    raise ValueError(
        f"{type(model).__name__} does not accept sample_weight. Use another model."
    )
