"""The steps that put a table into the form that a model takes."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from ..resampling.encoding import Encoding, Matrix, as_numbers, one_hot
from ..validation.features import numeric_columns


class Step(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A step that learns nothing, unless it says otherwise."""

    def fit(self, X: Any, y: Any = None) -> "Step":
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Prepare(Step):
    """Numbers the categories and, if asked, fills and standardises the numbers.

    With `as_pandas`, categories are sorted and a gap stays a gap, as they would be
    after ``astype("category")``. Otherwise a gap is a category of its own.
    """

    def __init__(
        self,
        fill: bool = True,
        scale: bool = True,
        categorical: Collection[Any] = (),
        as_pandas: bool = False,
    ) -> None:
        self.fill = fill
        self.scale = scale
        self.categorical = categorical
        self.as_pandas = as_pandas

    def fit(self, X: pd.DataFrame, y: Any = None) -> "Prepare":
        self.encoding_ = encoding = Encoding.of(X, self.categorical, self.scale)
        if self.as_pandas:
            ordered = [
                pd.Categorical(X[c]).remove_unused_categories().categories.tolist()
                for c in encoding.categorical
            ]
            self.encoding_ = replace(encoding, categories=ordered)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        encoding = self.encoding_
        numbers = encoding.numbers(X, self.fill)
        table = pd.DataFrame(numbers, columns=encoding.numeric, copy=False)
        if not encoding.categorical:
            return table
        categories = {
            name: pd.Categorical.from_codes(codes, pd.RangeIndex(len(seen)))
            for name, seen, codes in zip(
                encoding.categorical,
                encoding.categories,
                encoding.codes(X),
                strict=True,
            )
        }
        return pd.concat([table, pd.DataFrame(categories)], axis=1)[X.columns]


class OneHot(Step):
    """Turns prepared rows into a matrix: the numbers, then a column per category."""

    def transform(self, X: pd.DataFrame) -> Matrix:
        numeric = numeric_columns(X)
        others = [X[name].cat for name in X if name not in numeric]
        return one_hot(
            as_numbers(X, numeric),
            [column.codes.to_numpy() for column in others],
            [len(column.categories) for column in others],
        )


class TextNames(Step):
    """Writes column names as text, without the characters that a library `refuses`."""

    def __init__(self, refuses: str = "") -> None:
        self.refuses = refuses

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        names = [str(name) for name in X]
        for place, name in enumerate(names):
            if set(name) & set(self.refuses):
                names[place] = re.sub(r"\W", "_", name) + f"_{place}"
        return X.set_axis(names, axis=1)


class FillGaps(Step):
    """Fills the gaps among numbers with medians, and changes nothing else."""

    def __init__(self, categorical: Collection[Any] = ()) -> None:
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
    """Gives a dense array: to a model that needs one, or whose caller passed one."""

    def transform(self, X: Any) -> Any:
        return X.to_numpy(copy=True) if isinstance(X, pd.DataFrame) else X.toarray()


class AsDocuments(Step):
    """Gives a vectoriser its one column of text."""

    def transform(self, X: pd.DataFrame) -> Any:
        return X.iloc[:, 0].astype(object).fillna("")
