"""What a model remembers of its training columns, so that new rows can match."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..tables.dataset import Dataset, Form
from ..validation.features import (
    MOST_CATEGORIES,
    as_features,
    category_codes,
    is_frame,
    to_pandas,
)
from .pipelines import encoded_columns, used_columns

TYPICAL = [0.02, 0.2, 0.5, 0.8, 0.98]


def holds_text(column: pd.Series) -> bool:
    return column.dtype.kind == "O" and any(isinstance(v, str) for v in column.unique())


@dataclass(frozen=True)
class Column:
    """A summary of one training column. It holds no row.

    `values` are all the categories if there are `shares`, and otherwise a few
    typical values. A column that the model never reads has none.
    """

    name: Any
    is_text: bool
    filled: float  # the share of rows without a gap, or 0 if that is not checked
    values: list[Any]
    shares: list[float] | None = None
    dtype: str = ""
    order: list[Any] | None = None  # the categories of pandas' category type

    @classmethod
    def of(cls, column: pd.Series, is_code: bool, is_document: bool) -> "Column":
        cells = (column.replace("", None) if is_document else column).dropna()
        filled = len(cells) / len(column)
        known = cls(column.name, holds_text(cells), filled, [], dtype=str(column.dtype))
        if is_document or cells.empty:
            return replace(known, values=[""] if is_document else [])
        if column.dtype.kind == "M":
            return replace(known, values=[str(cells.median().floor("D"))])
        if column.dtype.kind in "iuf" and not is_code:
            typical = np.quantile(cells.to_numpy(), TYPICAL, method="lower")
            return replace(known, values=typical.tolist())
        shares = cells.value_counts(normalize=True).loc[lambda share: share > 0]
        # Where most values occur once, new ones are usual, and the list would be rows.
        if len(shares) > min(MOST_CATEGORIES, max(2, len(cells) / 2)):
            return replace(known, values=shares.index[:1].tolist())
        order = column.cat.categories.tolist() if column.dtype == "category" else None
        return replace(
            known, values=shares.index.tolist(), shares=shares.tolist(), order=order
        )

    @property
    def is_document(self) -> bool:
        return self.values == [""]

    def retyped(self, column: pd.Series) -> pd.Series:
        """Give a column its training type, which a few rows may not show."""
        if self.is_document:
            return column.astype(object).fillna("")
        if self.dtype.startswith("datetime64"):
            return pd.to_datetime(column).astype(pd.api.types.pandas_dtype(self.dtype))
        if self.dtype == "category":
            known = self.order or []
            new = [v for v in column.dropna().unique().tolist() if v not in known]
            kind = pd.CategoricalDtype([*known, *new])
            codes = category_codes(column, kind.categories.tolist())
            values = pd.Categorical.from_codes(codes, dtype=kind)
            return pd.Series(values, column.index, name=column.name)
        if self.dtype == "str" and (holds_text(column) or column.isna().all()):
            return column.astype("str")
        if column.isna().all():
            is_object = self.is_text or self.dtype in ("object", "bool")
            return pd.Series(np.nan, column.index, object if is_object else float)
        return column


@dataclass(frozen=True)
class Layout:
    """The form and columns of the training rows. Sparse rows have only a `width`."""

    form: Form
    width: int
    columns: list[Column]

    @classmethod
    def of(cls, data: Dataset, estimator: Any) -> "Layout":
        """Summarise the rows that the caller's `estimator` is trained on."""
        frame, columns = data.features, []
        if data.form != "sparse":
            used, codes = (
                used_columns(estimator, frame),
                encoded_columns(estimator, frame),
            )
            for name, column in frame.items():
                is_document = data.form == "documents" or bool(used.get(name))
                columns.append(
                    Column.of(column, name in codes, is_document)
                    if name in used
                    else Column(name, holds_text(column), 0, [])
                )
        return cls(data.form, frame.shape[1], columns)

    def matched(self, X: Any) -> Any:
        """Return new rows with the training columns, by name where both have names."""
        names = [column.name for column in self.columns]
        if self.form == "frame" and is_frame(X):
            X = to_pandas(X)
            if absent := [name for name in names if name not in X]:
                raise ValueError(
                    f"X lacks the columns {absent}, which the model needs."
                )
            X = X[names]
        rows = as_features(X, takes_dates=self.form == "frame")
        if rows.shape[1] != self.width:
            raise ValueError(
                f"X has {rows.shape[1]} features, but FinalModel is expecting "
                f"{self.width} features as input."
            )
        if self.form == "sparse":
            return sparse.csr_matrix(rows)
        if sparse.issparse(rows):
            rows = pd.DataFrame(rows.toarray())
        rows = rows.set_axis(names, axis=1)
        for column in self.columns:
            given = rows[column.name]
            if (typed := column.retyped(given)) is not given:
                rows[column.name] = typed
        return rows
