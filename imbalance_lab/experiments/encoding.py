"""Turn a table into numbers that samplers and models accept, and back."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from ..inputs.features import numeric_columns
from ..inputs.roles import MOST_CATEGORIES

Matrix = NDArray[np.float64]

# With more values than this, text that is nearly all digits is a misread number.
_MOST_DIGIT_CATEGORIES = 20


def _codes(column: pd.Series, seen: pd.Index) -> NDArray[np.intp]:
    """Return each value's place among those seen, or -1. None and NaN are one gap."""
    gap = seen.isna().argmax() if seen.hasnans else -1
    # As Python objects, True matches 1 and 2 matches 2.0.
    places = seen.astype(object).get_indexer(pd.Index(column, dtype=object))
    return np.where(column.isna(), gap, places)


def _is_text(values: Any) -> bool:
    return any(isinstance(value, str) for value in values.unique())


def distinct_values(frame: pd.DataFrame) -> dict[Any, pd.Index]:
    """List each column's values, in order of appearance."""
    return {name: pd.Index(c.unique(), dtype=c.dtype) for name, c in frame.items()}


def check_categories(categories: dict[Any, pd.Index]) -> None:
    """Refuse numbers stored as text, and columns with too many values to encode."""
    for name, seen in categories.items():
        is_text = seen.dtype != "category" and _is_text(seen)
        if is_text and len(seen) > _MOST_DIGIT_CATEGORIES:
            values = seen.dropna().to_series()
            words = values[pd.to_numeric(values, errors="coerce").isna()]
            if len(words) < len(seen) / 10:
                strays = f", because of {words.head(3).tolist()}" if len(words) else ""
                raise UnusableColumn(
                    f"Column {name!r} holds numbers as text{strays}. Use "
                    'pd.to_numeric, or .astype("category") if they are codes.'
                )
        if len(seen) > MOST_CATEGORIES:
            raise UnusableColumn(
                f"Column {name!r} has {len(seen):,} different values; the limit "
                f"for a category is {MOST_CATEGORIES}. Drop it if it is an "
                "identifier or free text, or convert it if it holds numbers."
            )


class Encoding:
    """Medians, scales and categories, learned from training rows alone.

    A table has two numeric forms. *Coded*: the scaled numbers, then one integer
    code per category column, in which a gap is a category of its own. *One-hot*:
    the scaled numbers, then one 0/1 column per category seen in training.
    """

    def __init__(self, train: pd.DataFrame, categorical: Collection[Any] = ()) -> None:
        self.columns = train.columns
        self.numeric = [c for c in numeric_columns(train) if c not in categorical]
        self.categories = distinct_values(train.drop(columns=self.numeric))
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
        numbers = self.scaled(self.filled_numbers(rows))
        codes = [_codes(rows[name], seen) for name, seen in self.categories.items()]
        return np.column_stack([numbers, *codes])

    def check_kinds(self, rows: pd.DataFrame) -> None:
        """Refuse new rows that have text for numbers, or numbers for text."""
        for name, column in rows.items():
            seen = self.categories.get(name)
            was_text = seen is not None and _is_text(seen)
            if column.notna().any() and was_text != _is_text(column):
                kind = "text" if was_text else "numbers"
                raise ValueError(
                    f"Column {name!r} held {kind} in training, but does not now."
                )

    def one_hot(self, coded: Matrix) -> Matrix:
        if not self.categories:
            return coded
        check_categories(self.categories)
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

    def unscaled(self, matrix: Matrix) -> Matrix:
        """Return a copy whose number columns are in the caller's units."""
        matrix, count = matrix.copy(), len(self.numeric)
        if count:
            numbers = self.scaler.inverse_transform(matrix[:, :count])
            # Undoing the scaling leaves dust in the last digits: 9.999999999999998
            # for 10, which falls outside the range of the row's parents.
            for place, size in enumerate(
                np.abs(self.scaler.mean_) + self.scaler.scale_
            ):
                matrix[:, place] = (
                    numbers[:, place].round(13 - int(np.log10(size))) + 0.0
                )
        return matrix

    def scaled(self, matrix: Matrix) -> Matrix:
        """Return a copy whose number columns are standardised."""
        matrix, count = matrix.astype(np.float64), len(self.numeric)
        if count and len(matrix):
            matrix[:, :count] = self.scaler.transform(matrix[:, :count])
        return matrix

    def decoded(self, coded: Matrix) -> pd.DataFrame:
        """Return coded rows in the caller's columns and units."""
        columns: dict[Any, Any] = {
            name: seen.take(coded[:, position].astype(np.intp))
            for position, (name, seen) in zip(
                self.code_positions, self.categories.items(), strict=True
            )
        }
        columns.update(zip(self.numeric, self.unscaled(coded).T, strict=False))
        return pd.DataFrame(columns, columns=self.columns)


class UnusableColumn(ValueError):
    """A column is neither numbers nor a sensible set of categories."""
