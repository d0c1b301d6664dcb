"""The steps that put a table into the form that a model takes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from ..resampling.encoding import Encoding, Matrix, one_hot
from ..validation.features import numeric_columns


class Step(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A step that learns nothing, unless it says otherwise."""

    def fit(self, X: Any, y: Any = None) -> "Step":
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Prepare(Step):
    """Fills and standardises the numbers, and numbers the categories."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> "Prepare":
        self.encoding_ = Encoding.of(X)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        encoding = self.encoding_
        table = pd.DataFrame(encoding.numbers(X), columns=encoding.numeric, copy=False)
        for name, seen, codes in zip(
            encoding.categorical, encoding.categories, encoding.codes(X), strict=True
        ):
            table[name] = pd.Categorical.from_codes(codes, pd.RangeIndex(len(seen)))
        return table[X.columns]


class OneHot(Step):
    """Turns prepared rows into a matrix: the numbers, then a column per category."""

    def transform(self, X: pd.DataFrame) -> Matrix:
        numeric = numeric_columns(X)
        others = [X[name].cat for name in X if name not in numeric]
        return one_hot(
            X[numeric].to_numpy(np.float64),
            [column.codes.to_numpy() for column in others],
            [len(column.categories) for column in others],
        )


class FillGaps(Step):
    """Fills the gaps among numbers with medians, and changes nothing else."""

    def __init__(self, categorical: Any = ()) -> None:
        self.categorical = categorical

    def fit(self, X: pd.DataFrame, y: Any = None) -> "FillGaps":
        self.columns_ = [c for c in numeric_columns(X) if c not in self.categorical]
        self.medians_ = Encoding.of(X[self.columns_], scale=False).medians
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = X.copy(deep=False)
        for name, median in zip(self.columns_, self.medians_, strict=True):
            if X[name].hasnans:
                X[name] = X[name].astype(np.float64).fillna(median)
        return X


class AsArray(Step):
    """Gives a pipeline an array, since that is what its caller passed."""

    def transform(self, X: pd.DataFrame) -> Any:
        return X.to_numpy(copy=True)
