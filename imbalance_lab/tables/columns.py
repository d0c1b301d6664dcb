"""Find a column by its name, and read one as numbers or say which cell prevents it."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ..validation.wording import option
from .cells import CellReader, as_word, key

PLAIN_READER = CellReader(None, None, ())
GROUPED_DIGITS = re.compile(
    r"[^\w<>≤≥~]*\d+(?:(?:[.,' ’]\d{3})+(?:[.,]\d+)?|[.,]\d+)(?: \D+|\W*)"
)


class NotNumbers(ValueError):
    """A cell keeps its column from being read as numbers."""


def place_of(rows: pd.Series) -> str:
    """Say where the first marked row is, as in "line 12"."""
    return f"{rows.index.name or 'row'} {rows.idxmax()}"


def find_column(table: pd.DataFrame, wanted: object, purpose: str) -> Any:
    """Match a column's name without regard to spaces or letter case."""
    names = {key(name): name for name in table}
    if wanted in table.columns:
        return wanted
    if key(wanted) in names:
        return names[key(wanted)]
    near = get_close_matches(key(wanted), names, n=1)
    raise ValueError(
        f"There is no {purpose} column {wanted!r}. "
        + (f"Did you mean {names[near[0]]!r}? " if near else "")
        + f"The columns are {list(table)[:40]}. If those are not its names, give "
        f"their line with {option('header_line')} (0 for none)."
    )


def _unit_of(value: Any) -> str | None:
    """Return a cell's unit, "" for a plain number, or None if it is no number."""
    if not isinstance(value, str):
        return ""
    quantity = PLAIN_READER.quantity(value)
    return quantity.unit if quantity and quantity.unit else None


def _odd_cell(cells: pd.Series) -> tuple[Any, str]:
    """Pick the cell that keeps a column from being numbers, and say what to do."""
    units = {value: _unit_of(value) for value in cells.unique()}
    if unread := [value for value, unit in units.items() if unit is None]:
        word = unread[0]
        if not GROUPED_DIGITS.fullmatch(word):
            return (
                word,
                f"Fix the cell, or mark it as a gap with {option('missing', [word])}",
            )
        marks = dict.fromkeys(re.findall(r"(?<=\d)\D(?=\d{3}(?!\d))", word))
        ways = [option("thousands", mark) for mark in marks]
        ways += [
            option("decimal", m) for m in re.findall(r"(?<=\d)[.,](?=\d+\D*$)", word)
        ]
        return word, f"Say how numbers are written, with {' or '.join(ways)}"
    counts = Counter(unit for unit in units.values() if unit)
    word = next(
        value
        for value, unit in units.items()
        if unit == min(counts, key=counts.__getitem__)
    )
    other = next((value for value in units if units[value] != units[word]), None)
    unlike = "" if other is None else f" (another holds {as_word(other)!r})"
    return word, f"Write every cell in one unit{unlike}"


def as_numbers(column: pd.Series) -> pd.Series:
    """Return floats, or name a cell that is not a number."""
    if column.dtype.kind == "M":
        return (column - pd.Timestamp(0, tz=column.dt.tz)).dt.total_seconds()
    if column.dtype.kind == "m":
        return pd.Series(column.dt.total_seconds())
    cells = column.dropna()
    if column.dtype.kind != "O" or not any(isinstance(v, str) for v in cells.unique()):
        return column.astype(np.float64)
    value, remedy = _odd_cell(cells)
    raise NotNumbers(
        f"Column {column.name!r} should hold numbers, but {place_of(cells == value)} "
        f"holds {value!r}. {remedy}."
    )
