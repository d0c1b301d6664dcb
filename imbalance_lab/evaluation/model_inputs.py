"""Work out what a bare classifier can take, so that rows are prepared no further."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.utils import get_tags

from ..validation.estimators import comes_from, parts, settings
from ..validation.features import column_names, numeric_columns

_BY_COLUMN = {
    "cat_features",
    "categorical_feature",
    "categorical_features",
    "feature_types",
    "feature_weights",
    "interaction_constraints",
    "interaction_cst",
    "monotone_constraints",
    "monotonic_cst",
}


def is_booster(model: Any) -> bool:
    return comes_from(model, "xgboost", "lightgbm")


def base_models(estimator: Any) -> list[Any]:
    """Look through the wrappers that hand their rows on untouched."""
    if isinstance(estimator, VotingClassifier | StackingClassifier):
        members = [member for _, member in estimator.estimators if member != "drop"]
        if getattr(estimator, "passthrough", False):
            members.append(estimator.final_estimator)
        return [model for member in members for model in base_models(member)]
    inner = getattr(estimator, "estimator", None)
    wrappers = ("sklearn.model_selection", "sklearn.calibration")
    if inner is not None and comes_from(estimator, *wrappers):
        return base_models(inner)
    return [estimator]


def _declared_categories(model: Any, frame: pd.DataFrame) -> list[Any]:
    """Name the columns that a model's settings call categories."""
    given = model.get_params(deep=False)
    if types := given.get("feature_types"):
        return [name for name, kind in zip(frame, types, strict=False) if kind == "c"]
    told = given.get("categorical_features", given.get("categorical_feature"))
    return [] if told is None or isinstance(told, str) else column_names(frame, told)


def _takes_categories(model: Any, most_values: int) -> bool:
    # No tag says so: `categorical` means that every column must be a code.
    if isinstance(model, HistGradientBoostingClassifier):
        return bool(most_values <= model.max_bins)
    return is_booster(model) and getattr(model, "booster", None) != "gblinear"


def _check_positions(estimator: Any, categories: list[Any]) -> None:
    """Refuse a setting by column, where one-hot encoding would move the columns."""
    for name, value in settings(estimator):
        if name in _BY_COLUMN and value is not None and not isinstance(value, str):
            raise ValueError(
                f"{name} refers to columns, but this model needs {categories} one-hot "
                "encoded, which moves them. Encode those columns yourself, or in a "
                f"pipeline, and give {name} for the encoded columns."
            )


@dataclass(frozen=True)
class ModelInputs:
    """What must be done to the rows. `codes` are numbers that stand for categories."""

    fill: bool
    scale: bool
    one_hot: bool
    codes: list[Any]

    @classmethod
    def of(cls, estimator: Any, frame: pd.DataFrame) -> "ModelInputs":
        models = base_models(estimator)
        tags = [get_tags(model).input_tags for model in models]
        codes = [c for model in models for c in _declared_categories(model, frame)]
        categories = frame.columns.drop(numeric_columns(frame)).tolist()
        sizes = [frame[name].nunique(dropna=False) for name in [*categories, *codes]]
        is_native = all(_takes_categories(m, max(sizes, default=0)) for m in models)
        if categories and not is_native:
            _check_positions(estimator, categories)
        # BernoulliNB compares each number with a limit, in the caller's units.
        needs_units = any(t.positive_only for t in tags) or any(
            hasattr(model, "binarize") for model in models
        )
        return cls(
            fill=not all(t.allow_nan for t in tags),
            scale=not (is_native or needs_units or codes),
            one_hot=not is_native,
            codes=codes if is_native else [],
        )


def read_categories_by_type(estimator: Any) -> None:
    """Set the boosters to take every category column as one."""
    for part in parts(estimator):
        if isinstance(part, HistGradientBoostingClassifier):
            part.set_params(categorical_features="from_dtype")
        elif comes_from(part, "xgboost"):
            part.set_params(enable_categorical=True, feature_types=None)
