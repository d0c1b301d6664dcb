"""Compare new rows with a model's training columns. Pieces of a file add up."""

import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation.features import category_codes
from ..validation.wording import counted
from .new_rows import TYPICAL, Column, Layout, holds_text

# Fewer cells than this cannot show that a whole column has changed.
_TELLING = 5
_MOST_EXAMPLES = 100
# A shift is reported once this share of the rows has moved, beyond chance.
_SHIFT, _SHIFT_OF_GAPS = 0.2, 0.1


def _check_type(known: Column, column: pd.Series, cells: pd.Series) -> None:
    if column.dtype.kind == "M" and known.values and "datetime" not in known.dtype:
        raise ValueError(f"Column {known.name!r} held no dates in training.")
    if len(cells) and known.values and known.is_text != holds_text(cells):
        kind = "text" if known.is_text else "numbers"
        raise ValueError(
            f"Column {known.name!r} held {kind} in training, but does not now."
        )


@dataclass(frozen=True, eq=False)
class Seen:
    """What one column of some new rows holds, beside what it held in training."""

    known: Column
    rows: int
    filled: int
    # The cells of each known category; or below, then up to, each typical number.
    counts: NDArray[np.int64]
    strangers: Counter[Any]

    @classmethod
    def of(cls, known: Column, column: pd.Series) -> "Seen":
        cells = (column.replace("", None) if known.is_document else column).dropna()
        _check_type(known, column, cells)
        counts, strangers = np.zeros(0, np.int64), Counter[Any]()
        if known.shares is not None:
            codes = category_codes(cells, known.values)
            counts = np.bincount(codes + 1, minlength=len(known.values) + 1)[1:]
            if counts.sum() < len(cells):
                found = cells[codes < 0].astype(object).value_counts()
                strangers.update(found.head(_MOST_EXAMPLES).to_dict())
        elif len(known.values) == len(TYPICAL):
            numbers, marks = cells.to_numpy(np.float64), np.c_[known.values]
            sides = [*(numbers < marks), *(numbers <= marks)]
            counts = np.array([np.count_nonzero(side) for side in sides])
        return cls(known, len(column), len(cells), counts, strangers)

    def __add__(self, other: "Seen") -> "Seen":
        common = (self.strangers + other.strangers).most_common(_MOST_EXAMPLES)
        return Seen(
            self.known,
            self.rows + other.rows,
            self.filled + other.filled,
            self.counts + other.counts,
            Counter(dict(common)),
        )

    def _gaps(self) -> str:
        return (
            f"Column {self.known.name!r} is empty in {1 - self.filled / self.rows:.0%} "
            f"of these rows, against {1 - self.known.filled:.0%} in training."
        )

    def check(self) -> str:
        """Refuse a column that the model would misread, or count a few odd cells."""
        known, usual = self.known, self.known.filled * self.rows
        if usual >= _TELLING and self.filled < usual / 10:
            raise ValueError(f"{self._gaps()} Fill it in, or train a model without it.")
        if known.shares is None or not (count := self.filled - int(self.counts.sum())):
            return ""
        examples = [value for value, _ in self.strangers.most_common(3)]
        found = (
            f"Column {known.name!r} has {counted(count, 'row')} of {self.filled:,} "
            f"with a category that training never saw, such as {examples}."
        )
        due = np.multiply(known.shares, self.filled) * (self.counts == 0)
        # About as many strangers as a common category has lost: it was renamed.
        is_lost = (due >= 2 * _TELLING) & (due <= 3 * count)
        if is_lost.any() or count >= max(_TELLING, (self.filled + 1) / 2):
            lost = [known.values[place] for place in np.flatnonzero(is_lost)]
            hint = f" No row has {lost[:3]}." if lost else ""
            raise ValueError(f"{found}{hint} Use the old names, or train a new model.")
        return f"{found} Their scores are less sure."

    def _shift_of_categories(self, usual: NDArray[Any]) -> str:
        now = self.counts / self.filled
        by_chance = np.sqrt(usual / self.filled).sum()
        if np.abs(now - usual).sum() / 2 <= _SHIFT + by_chance:
            return ""
        place = np.abs(now - usual).argmax()
        return (
            f"Column {self.known.name!r} has shifted: {self.known.values[place]!r} is "
            f"{now[place]:.0%} of it, against {usual[place]:.0%} in training."
        )

    def _shift_of_numbers(self) -> str:
        # With ties, training's shares are only bounded by those of its quantiles.
        below, up_to = self.counts.reshape(2, -1) / self.filled
        now = np.append(below, 1 - up_to)
        usual = np.append(TYPICAL, np.subtract(1, TYPICAL))
        place = int((now - usual).argmax())
        if now[place] - usual[place] <= _SHIFT + 2 / np.sqrt(self.filled):
            return ""
        side, mark = divmod(place, len(TYPICAL))
        return (
            f"Column {self.known.name!r} has shifted: {now[place]:.0%} of it is "
            f"{'above' if side else 'below'} {self.known.values[mark]:g}, against at "
            f"most {usual[place]:.0%} in training."
        )

    def shifts(self) -> list[str]:
        """Describe the changes that the model can score, but that may mislead it."""
        known, found = self.known, []
        moved = abs(self.filled / self.rows - known.filled)
        if known.filled and moved > _SHIFT_OF_GAPS + 1.5 / np.sqrt(self.rows):
            found.append(self._gaps())
        if self.filled and known.shares is not None:
            found.append(self._shift_of_categories(np.array(known.shares)))
        elif self.filled and len(self.counts):
            found.append(self._shift_of_numbers())
        return list(filter(None, found))


def checked(layout: Layout, X: Any) -> Any:
    """Return rows in the training layout, unless a column has changed too much."""
    rows = layout.matched(X)
    for known in layout.columns:
        if remark := Seen.of(known, rows[known.name]).check():
            warnings.warn(remark, stacklevel=2)
    return rows
