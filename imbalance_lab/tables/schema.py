"""`Schema`: how a table's features were read, so that new rows are read alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..validation.features import to_pandas
from .cells import GAPS_AMONG_NUMBERS, is_currency, key
from .columns import PLAIN_READER, as_numbers, find_column
from .spelling import Spelling

# A plain number could be on another scale than one that was written with these.
_SCALES = ("%", "k", "K", "M", "B")


def units_of(table: pd.DataFrame) -> Mapping[Any, str]:
    """Return the units that `read_table` took off the table's columns."""
    units: Mapping[Any, str] = table.attrs.get("units", {})
    return units


def _check_unit(name: Any, then: str, now: str, is_from_file: bool) -> None:
    if then and now:
        agree = then == now
    elif now:
        agree = is_currency(now)
    else:
        agree = not (is_from_file and then in _SCALES)
    if not agree:
        written = [f"in {unit!r}" if unit else "without a unit" for unit in (then, now)]
        raise ValueError(
            f"Column {name!r} was written {written[0]} in training, but is written "
            f"{written[1]} now. Write it as it was."
        )


def _number(value: Any, unit: str) -> Any:
    """Read what a short file left as a word, having too few cells to judge by."""
    if not isinstance(value, str):
        return value
    if key(value) in GAPS_AMONG_NUMBERS:
        return math.nan
    quantity = PLAIN_READER.quantity(value)
    return quantity.number if unit and quantity and quantity.unit == unit else value


def _with_unit(column: pd.Series, unit: str, spelling: Spelling) -> pd.Series:
    """Give back a unit that a short file lost, though it was part of a category."""
    known = {PLAIN_READER.quantity(word): word for word in spelling.known.values()}

    def word(value: Any) -> Any:
        is_word = isinstance(value, str)
        return value if is_word else known.get((value, unit), f"{value:g} {unit}")  # type: ignore[call-overload]

    return column.astype(object).map(word, na_action="ignore")


@dataclass(frozen=True)
class Schema:
    """Each feature's spellings, or None for numbers; and how the table was written."""

    spellings: Mapping[Any, Spelling | None]
    units: Mapping[Any, str]  # those that were dropped
    identifiers: tuple[Any, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)  # of `read_table`

    def __call__(self, table: Any) -> pd.DataFrame:
        table = to_pandas(table)
        is_from_file, columns = "units" in table.attrs, {}
        for name, spelling in self.spellings.items():
            found = find_column(table, name, "feature")
            column = table[found]
            then, now = self.units.get(name, ""), units_of(table).get(found, "")
            if spelling is not None:
                column = (
                    _with_unit(column, now, spelling) if now and now != then else column
                )
                columns[name] = spelling.categories(column)
            elif column.dtype.kind == "O":
                _check_unit(name, then, now, is_from_file=False)
                columns[name] = as_numbers(
                    column.astype(object).apply(_number, unit=then)
                )
            else:
                _check_unit(name, then, now, is_from_file and bool(column.any()))
                columns[name] = as_numbers(column)
        return pd.DataFrame(columns)
