"""Turn a table into numbers that samplers and models accept, and back."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from ..inputs.features import numeric_columns

Matrix = NDArray[np.float64]

MOST_CATEGORIES = 500


def _codes(column: pd.Series, seen: pd.Index) -> NDArray[np.intp]:
    """Return each value's place among those seen, or -1. None and NaN are one gap."""
    gap = seen.isna().argmax() if seen.hasnans else -1
    return np.where(column.isna(), gap, seen.get_indexer(pd.Index(column)))


class Encoding:
    """Medians, scales and categories, learned from training rows alone.

    A table has two numeric forms. *Coded*: the scaled numbers, then one integer
    code per category column, in which a gap is a category of its own. *One-hot*:
    the scaled numbers, then one 0/1 column per category seen in training.
    """

    def __init__(self, train: pd.DataFrame) -> None:
        self.columns = train.columns
        self.numeric = numeric_columns(train)
        self.categories = {
            name: pd.Index(train[name].unique(), dtype=train[name].dtype)
            for name in train.columns.difference(self.numeric, sort=False)
        }
        # A column that is all gaps carries no information, so any constant will do.
        self.medians = train[self.numeric].median().fillna(0).to_numpy(np.float64)
        self.scaler = StandardScaler()
        if self.numeric:
            self.scaler.fit(self.filled_numbers(train))

    @property
    def code_positions(self) -> list[int]:
        return list(range(len(self.numeric), len(self.columns)))

    def filled_numbers(self, rows: pd.DataFrame) -> Matrix:
        numbers = rows[self.numeric].to_numpy(np.float64, na_value=np.nan)
        return np.where(np.isnan(numbers), self.medians, numbers)

    def coded(self, rows: pd.DataFrame) -> Matrix:
        numbers = self.filled_numbers(rows)
        if self.numeric:
            numbers = self.scaler.transform(numbers)
        codes = [_codes(rows[name], seen) for name, seen in self.categories.items()]
        return np.column_stack([numbers, *codes])

    def check_categories(self) -> None:
        for name, seen in self.categories.items():
            if len(seen) > MOST_CATEGORIES:
                raise TooManyCategories(
                    f"Column {name!r} has {len(seen):,} different values; the limit "
                    f"for a category is {MOST_CATEGORIES}. Drop it if it is an "
                    "identifier or free text, or convert it if it holds numbers."
                )

    def one_hot(self, coded: Matrix) -> Matrix:
        if not self.categories:
            return coded
        self.check_categories()
        indicators = [
            coded[:, [position]] == np.arange(len(seen))
            for position, seen in zip(
                self.code_positions, self.categories.values(), strict=True
            )
        ]
        return np.hstack([coded[:, : len(self.numeric)], *indicators])

    def from_one_hot(self, one_hot: Matrix) -> Matrix:
        """Give each blended row its strongest category, so that it can exist."""
        widths = [len(self.numeric), *map(len, self.categories.values())]
        numbers, *blocks = np.split(one_hot, np.cumsum(widths)[:-1], axis=1)
        return np.column_stack([numbers, *(block.argmax(axis=1) for block in blocks)])

    def decoded(self, coded: Matrix) -> pd.DataFrame:
        """Return coded rows in the caller's columns and units."""
        columns: dict[Any, Any] = {
            name: seen.take(coded[:, position].astype(np.intp))
            for position, (name, seen) in zip(
                self.code_positions, self.categories.items(), strict=True
            )
        }
        if self.numeric:
            numbers = self.scaler.inverse_transform(coded[:, : len(self.numeric)])
            # Undoing the scaling leaves dust in the last digits: 9.999999999999998
            # for 10, which falls outside the range of the row's parents.
            sizes = np.abs(self.scaler.mean_) + self.scaler.scale_
            for name, column, size in zip(self.numeric, numbers.T, sizes, strict=True):
                columns[name] = column.round(13 - int(np.log10(size))) + 0.0
        return pd.DataFrame(columns, columns=self.columns)


class TooManyCategories(ValueError):
    """A column cannot be one-hot encoded in reasonable memory."""
