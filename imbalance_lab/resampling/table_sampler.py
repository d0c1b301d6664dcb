"""Samplers for a table as it is: mixed columns, real units, gaps and any labels."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTEN
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator

from ..validation.features import (
    as_features,
    column_names,
    like_features,
    numeric_columns,
)
from .encoding import Encoding
from .stages import SYNTHETIC, Rows, run_stage
from .synthetic import decoded, round_sparse_indicators


def check_declared_categories(samplers: Sequence[Any], frame: Any) -> None:
    """Refuse a sampler that is told to treat number columns as categories."""
    for sampler in samplers if isinstance(frame, pd.DataFrame) else ():
        told = getattr(sampler, "categorical_features", "auto")
        names = [] if isinstance(told, str) else column_names(frame, told)
        names = list(frame) if isinstance(sampler, SMOTEN) else names
        if numbers := [name for name in numeric_columns(frame) if name in names]:
            raise ValueError(
                f"{type(sampler).__name__} treats {numbers} as categories, but they "
                'hold numbers. Convert them with .astype("category") in a data frame.'
            )


class TableSampler(BaseEstimator):  # type: ignore[misc]
    """Runs samplers in order, and returns rows in the form in which they came.

    Distances are measured on filled, one-hot columns, standardised if `scale`.
    `categorical` names number columns that are really codes. With `keep_gaps`,
    synthetic rows have gaps too, or a model would learn that positives have none.
    """

    def __init__(
        self,
        samplers: Sequence[Any],
        pos_label: Hashable | None = None,
        categorical: Collection[Any] = (),
        scale: bool = True,
        keep_gaps: bool = True,
    ) -> None:
        self.samplers = samplers
        self.pos_label = pos_label
        self.categorical = categorical
        self.scale = scale
        self.keep_gaps = keep_gaps

    def fit(self, X: Any, y: Any) -> "TableSampler":
        return self

    def fit_resample(self, X: Any, y: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
        return self.traced(X, y)[:2]

    def traced(self, X: Any, y: NDArray[Any]) -> tuple[Any, Any, NDArray[np.intp]]:
        """Return the new rows, their labels, and each one's source or `SYNTHETIC`."""
        labels, numbers = np.unique(y, return_inverse=True)
        if labels[0] == self.pos_label:  # so that a class's name cannot matter
            labels, numbers = labels[::-1], 1 - numbers
        table = X if isinstance(X, pd.DataFrame) else as_features(X)
        encoding = None
        if isinstance(table, pd.DataFrame):
            encoding = Encoding.of(table, self.categorical, self.scale)
        coded = encoding.coded(table) if encoding else table
        rows = real = Rows(coded, numbers, np.arange(len(y)))
        with config_context(transform_output="default"):
            for sampler in self.samplers:
                rows = run_stage(sampler, rows, labels.tolist(), encoding)
        self.counts_ = np.bincount(rows.y)  # negatives, then positives
        if encoding is None:
            table = rows.coded
            round_sparse_indicators(real.coded, table)
        elif SYNTHETIC in rows.origin:
            table = decoded(table, real, rows, encoding, self.keep_gaps)
        else:
            table = table.take(rows.origin).reset_index(drop=True)
        return like_features(table, X), labels[rows.y], rows.origin
