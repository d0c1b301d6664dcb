"""Read a caller's pipeline, to learn what it expects of its rows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils import get_tags

from ..validation.estimators import parts
from ..validation.features import column_names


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
        yield from _routes(step.steps[0][1])
    elif isinstance(step, ColumnTransformer):
        yield from ((branch, columns) for _, branch, columns in step.transformers)
    elif hasattr(step, "estimator") and hasattr(step, "predict"):
        yield from _routes(step.estimator)
    else:
        yield step, slice(None)


def encoded_columns(estimator: Any, frame: pd.DataFrame) -> list[Any]:
    """Name the columns that a pipeline treats as categories, whatever their type."""
    names = []
    for branch, columns in _routes(estimator):
        steps = (
            [s for _, s in branch.steps] if isinstance(branch, Pipeline) else [branch]
        )
        first = next((s for s in steps if not isinstance(s, SimpleImputer)), None)
        if isinstance(first, OneHotEncoder | OrdinalEncoder | TargetEncoder):
            names += column_names(
                frame, columns(frame) if callable(columns) else columns
            )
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
