"""Turn a table into numbers that samplers and models accept, and back."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from ..validation.features import category_codes, distinct_values, numeric_columns

Matrix = NDArray[np.float64]


def as_numbers(rows: pd.DataFrame, names: list[Any]) -> Matrix:
    """Return number columns as a matrix, with NaN for a gap."""
    chosen = rows if rows.columns.tolist() == names else rows[names]
    return chosen.to_numpy(np.float64, na_value=np.nan)


@dataclass(frozen=True)
class Encoding:
    """Medians, scales and categories, learned from training rows alone.

    A table has two numeric forms. *Coded*: the scaled numbers, then one integer
    code per category column, in which a gap is a category of its own. *One-hot*:
    the scaled numbers, then one 0/1 column per category seen in training.
    """

    numeric: list[Any]
    categorical: list[Any]
    categories: list[list[Any]]
    medians: Matrix
    means: Matrix
    scales: Matrix

    @classmethod
    def of(
        cls, train: pd.DataFrame, categorical: Collection[Any] = (), scale: bool = True
    ) -> "Encoding":
        numeric = [c for c in numeric_columns(train) if c not in categorical]
        others = train.columns.drop(numeric).tolist()
        numbers = as_numbers(train, numeric)
        gaps = np.isnan(numbers)
        # Gaps sort last. A column with nothing else is no use, so any constant will do.
        ordered, filled = np.sort(numbers, axis=0), len(numbers) - gaps.sum(axis=0)
        middle = np.take_along_axis(
            ordered, np.array([filled - 1, filled]) // 2, axis=0
        )
        medians = np.nan_to_num(middle.mean(axis=0))
        means, scales = np.zeros(len(numeric)), np.ones(len(numeric))
        if numeric and scale:
            scaler = StandardScaler().fit(np.where(gaps, medians, numbers))
            means, scales = scaler.mean_, scaler.scale_
        categories = [distinct_values(train[c]) for c in others]
        return cls(numeric, others, categories, medians, means, scales)

    def numbers(self, rows: pd.DataFrame, fill: bool = True) -> Matrix:
        """Return the number columns, scaled."""
        numbers = as_numbers(rows, self.numeric)
        if fill:
            numbers = np.where(np.isnan(numbers), self.medians, numbers)
        return np.asarray((numbers - self.means) / self.scales)

    def codes(self, rows: pd.DataFrame) -> list[NDArray[np.intp]]:
        """Return each category column's codes; an unknown value is -1."""
        pairs = zip(self.categorical, self.categories, strict=True)
        return [category_codes(rows[name], seen) for name, seen in pairs]

    def coded(self, rows: pd.DataFrame) -> Matrix:
        return np.column_stack([self.numbers(rows), *self.codes(rows)])

    def one_hot(self, coded: Matrix) -> Matrix:
        count = len(self.numeric)
        return one_hot(coded[:, :count], coded.T[count:], map(len, self.categories))

    def from_one_hot(self, matrix: Matrix) -> Matrix:
        """Give each synthetic row its strongest category, so that it can exist."""
        widths = [len(self.numeric), *map(len, self.categories)]
        numbers, *blocks = np.split(matrix, np.cumsum(widths)[:-1], axis=1)
        return np.column_stack([numbers, *(block.argmax(axis=1) for block in blocks)])

    def unscaled(self, coded: Matrix) -> Matrix:
        """Return the number columns in the caller's units."""
        numbers = coded[:, : len(self.numeric)] * self.scales + self.means
        # Undoing the scaling leaves dust in the last digits: 9.999999999999998
        # for 10, which falls outside the range of the row's parents.
        for place in np.flatnonzero((self.scales != 1) | (self.means != 0)):
            size = abs(self.means[place]) + self.scales[place]
            numbers[:, place] = numbers[:, place].round(13 - int(np.log10(size))) + 0.0
        return np.asarray(numbers)


def one_hot(numbers: Matrix, codes: Any, sizes: Any) -> Matrix:
    """Return the numbers, then a 0/1 column for each value of each column of codes."""
    rows, start = numbers.shape
    if not (sizes := list(sizes)):
        return numbers.copy(order="K")
    matrix = np.zeros((rows, start + sum(sizes)))
    matrix[:, :start] = numbers
    for column, size in zip(codes, sizes, strict=True):
        known = np.flatnonzero(column >= 0)
        matrix[known, start + column[known].astype(np.intp)] = 1
        start += size
    return matrix
