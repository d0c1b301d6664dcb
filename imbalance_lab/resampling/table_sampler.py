"""Samplers for a table as it is: mixed columns, real units, gaps and any labels."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTEN
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.metrics import pairwise_distances_argmin

from ..validation.features import as_frame, column_names, like_features, numeric_columns
from .encoding import Encoding
from .stages import SYNTHETIC, Rows, run_stage


def check_declared_categories(samplers: Sequence[Any], frame: pd.DataFrame) -> None:
    """Refuse a sampler that is told to treat number columns as categories."""
    for sampler in samplers:
        told = getattr(sampler, "categorical_features", "auto")
        names = [] if isinstance(told, str) else column_names(frame, told)
        names = list(frame) if isinstance(sampler, SMOTEN) else names
        if numbers := [name for name in numeric_columns(frame) if name in names]:
            raise ValueError(
                f"{type(sampler).__name__} treats {numbers} as categories, but they "
                'hold numbers. Convert them with .astype("category") in a data frame.'
            )


def _float_type(column: pd.Series) -> Any:
    """Return a type that holds both a column's own values and those between them."""
    if column.dtype.kind == "f":
        return column.dtype
    if (column.abs() > 2**53).any():
        raise ValueError(
            f"Column {column.name!r} holds integers too large to blend exactly. "
            "Drop it if it is an identifier, or convert it to floats."
        )
    return np.float64


def _nearest_real(real: Rows, made: Rows, encoding: Encoding) -> NDArray[np.intp]:
    """Find, for each synthetic row, the nearest real row of its class."""
    nearest = np.empty(len(made.y), dtype=np.intp)
    for label in np.unique(made.y):
        kin, asking = np.flatnonzero(real.y == label), made.y == label
        ends = map(encoding.one_hot, (made.coded[asking], real.coded[kin]))
        nearest[asking] = kin[pairwise_distances_argmin(*ends)]
    return nearest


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
        frame = X if isinstance(X, pd.DataFrame) else as_frame(X)
        encoding = Encoding.of(frame, self.categorical, self.scale)
        rows = real = Rows(encoding.coded(frame), numbers, np.arange(len(y)))
        with config_context(transform_output="default"):
            for sampler in self.samplers:
                rows = run_stage(sampler, rows, labels.tolist(), encoding)
        if SYNTHETIC not in rows.origin:
            table = frame.take(rows.origin).reset_index(drop=True)
        else:
            table = self._decoded(frame, real, rows, encoding)
        return like_features(table, X), labels[rows.y], rows.origin

    def _decoded(
        self, frame: pd.DataFrame, real: Rows, rows: Rows, encoding: Encoding
    ) -> pd.DataFrame:
        """Return real rows exactly as they were given, and synthetic ones like them."""
        is_made = rows.origin == SYNTHETIC
        made = Rows(*(part[is_made] for part in rows))
        given = frame[encoding.numeric].to_numpy(np.float64, na_value=np.nan)
        between = encoding.unscaled(made.coded)
        if self.keep_gaps and np.isnan(given).any():
            between[np.isnan(given)[_nearest_real(real, made, encoding)]] = np.nan
        numbers = given[rows.origin]
        numbers[is_made] = between
        columns = {
            name: pd.array(values, dtype=_float_type(frame[name]))
            for name, values in zip(encoding.numeric, numbers.T, strict=True)
        }
        for place, name in enumerate(encoding.categorical, len(encoding.numeric)):
            first_with = np.unique(real.coded[:, place], return_index=True)[1]
            donors = rows.origin.copy()
            donors[is_made] = first_with[made.coded[:, place].astype(np.intp)]
            columns[name] = frame[name].array.take(donors)
        return pd.DataFrame(columns, columns=frame.columns)
