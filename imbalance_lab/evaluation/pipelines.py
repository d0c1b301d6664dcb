"""Read a caller's pipeline, to learn what it expects of its rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    TargetEncoder,
)
from sklearn.utils import get_tags

from ..tables.roles import date_columns
from ..validation.estimators import comes_from, is_estimator, parts
from ..validation.features import column_names, is_frame, to_pandas

_EVERY = slice(None)


def has_pipeline(estimator: Any) -> bool:
    """Say whether the estimator prepares its own rows."""
    return any(isinstance(part, Pipeline) for part in parts(estimator))


def handles_gaps(estimator: Any) -> bool:
    """Say whether a pipeline has an imputer, or only steps that accept NaN."""
    if any(
        # The attribute marks the experimental IterativeImputer.
        isinstance(part, SimpleImputer | KNNImputer)
        or hasattr(part, "imputation_order")
        for part in parts(estimator)
    ):
        return True
    steps = (part for part in parts(estimator) if len(list(parts(part))) == 1)
    return all(
        get_tags(s).input_tags.allow_nan
        for s in steps
        if hasattr(s, "__sklearn_tags__")
    )


def _routes(step: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each transformer that is handed raw columns, with its choice of them."""
    if isinstance(step, Pipeline):
        first = next(s for _, s in step.steps if _changes_columns(s))
        yield from _routes(first)
    elif isinstance(step, ColumnTransformer):
        yield from ((branch, columns) for _, branch, columns in step.transformers)
        if step.remainder != "drop":
            yield "passthrough", _EVERY
    elif isinstance(step, FeatureUnion) or hasattr(step, "estimators"):
        for _, member in getattr(step, "transformer_list", None) or step.estimators:
            yield from _routes(member)
    elif hasattr(step, "estimator") and hasattr(step, "predict"):
        yield from _routes(step.estimator)
    else:
        yield step, _EVERY


def _changes_columns(step: Any) -> bool:
    return is_estimator(step) and not hasattr(step, "fit_resample")


def vectorisers(estimator: Any) -> list[Any]:
    """List the parts that turn text into numbers."""
    kinds = CountVectorizer | HashingVectorizer
    return [part for part in parts(estimator) if isinstance(part, kinds)]


def flat_steps(pipeline: Any, prefix: str = "own_") -> list[tuple[str, Any]]:
    """List a pipeline's steps, opening any pipelines among them."""
    steps: list[tuple[str, Any]] = []
    for name, step in pipeline.steps:
        is_nested = isinstance(step, Pipeline)
        steps += (
            flat_steps(step, f"{prefix}{name}_")
            if is_nested
            else [(prefix + name, step)]
        )
    return steps


def takes_documents(estimator: Any) -> bool:
    """Say whether the rows go straight to a vectoriser, which takes one flat column."""
    return any(
        columns is _EVERY and vectorisers(branch) == [branch]
        for branch, columns in _routes(estimator)
        if is_estimator(branch)
    )


def _chosen(frame: pd.DataFrame, columns: Any) -> list[Any]:
    return column_names(frame, columns(frame) if callable(columns) else columns)


def used_columns(estimator: Any, frame: pd.DataFrame) -> dict[Any, list[Any]]:
    """Map each column that a pipeline reads to the vectorisers that read it."""
    used: dict[Any, list[Any]] = {}
    for branch, columns in _routes(estimator):
        for name in [] if branch == "drop" else _chosen(frame, columns):
            found = vectorisers(branch) if is_estimator(branch) else []
            used[name] = used.get(name, []) + found
    return used


def encoded_columns(estimator: Any, frame: pd.DataFrame) -> list[Any]:
    """Name the columns that a pipeline treats as categories, whatever their type."""
    names = []
    for branch, columns in _routes(estimator):
        steps = (
            [s for _, s in branch.steps] if isinstance(branch, Pipeline) else [branch]
        )
        first = next((s for s in steps if not isinstance(s, SimpleImputer)), None)
        if isinstance(first, OneHotEncoder | OrdinalEncoder | TargetEncoder):
            names += _chosen(frame, columns)
    return names


def check_selectors(estimator: Any, frame: pd.DataFrame, kept: list[Any]) -> None:
    """Refuse synthetic rows that a selector by type would send down another branch."""
    whole = [c for c in frame if frame[c].dtype.kind in "iu" and c not in kept]
    after = frame.astype(dict.fromkeys(whole, float))
    for _, selector in _routes(estimator):
        if callable(selector) and (
            moved := set(selector(frame)) ^ set(selector(after))
        ):
            raise ValueError(
                f"Synthetic rows turn {sorted(moved, key=str)} into floats, which "
                "changes what the pipeline selects by type. Select them by name."
            )


def _may_read_dates(estimator: Any) -> bool:
    """Say whether a pipeline picks its columns, or has a step of the caller's own."""
    return has_pipeline(estimator) and any(
        isinstance(part, ColumnTransformer | FunctionTransformer)
        or not comes_from(part, "sklearn", "imblearn", "xgboost", "lightgbm")
        or vectorisers(part)
        for part in parts(estimator)
    )


def without_unread_dates(X: Any, estimators: Iterable[Any]) -> tuple[Any, pd.DataFrame]:
    """Return the features, and the date columns that were taken out of them.

    Later rows never have the training rows' dates, so a model can learn nothing from
    them as they are.
    """
    if not is_frame(X) or all(map(_may_read_dates, estimators)):
        return X, pd.DataFrame()
    frame = to_pandas(X)
    dates = date_columns(frame)
    if dates and len(dates) == frame.shape[1]:
        raise ValueError("X holds nothing but dates. Make features of them first.")
    return frame.drop(columns=dates), frame[dates]
