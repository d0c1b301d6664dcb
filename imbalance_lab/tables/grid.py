"""Find the column names among a file's lines, and line the rows up under them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd

from ..validation.wording import counted, option
from .cells import is_gap, key
from .packed import Row
from .reading import Reading

_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?\s*")
_NAME = re.compile(r"[^\W\d]")
_SAMPLE = 200
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|[合总總][计計]):?")


def filled(cells: list[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def is_number(cell: Any) -> bool:
    return bool(_NUMBER.fullmatch(str(cell)))


def is_total(cell: Any) -> bool:
    return bool(_TOTAL.fullmatch(key(cell)))


def _check_one_header(rows: list[Row]) -> None:
    """Refuse a first row that has words above all the columns of numbers."""
    line, first = rows[0]
    rest = pd.DataFrame([cells for _, cells in rows[1:]], dtype=object)
    above = [
        str(cell).strip()
        for cell, is_numeric in zip(
            first, rest.map(is_number).mean() > 0.7, strict=True
        )
        if is_numeric and not is_gap(cell)
    ]
    # One word throughout is a mark for a gap.
    if len(set(above)) > 1 and all(_NAME.search(c) and not is_number(c) for c in above):
        raise ValueError(
            f"Line {line} looks like a second line of names: {above[:4]}. If those are "
            f"the names, pass {option('header_line', line)}. If not, delete the line."
        )


def _find_header(
    rows: Iterator[Row], top: int | None, names: frozenset[str]
) -> tuple[list[Any], Iterator[Row]]:
    """Return the names, and the rows below them. `top` is their line, if known."""
    sample = list(islice(rows, _SAMPLE))
    width = max((filled(cells) for _, cells in sample), default=0)
    if top is None and names:
        found = [len(names.intersection(map(key, cells))) for _, cells in sample]
        if max(found, default=0) > len(names) / 2:
            top = sample[found.index(max(found))][0]
    if width < 2 and not (names and top):
        raise ValueError(
            "The file is empty, or has one column. If its cells are not divided by "
            f"commas, semicolons, tabs or bars, give {option('separator')}."
        )
    if top is None:
        # A title fills few of its line's cells.
        top = next(line for line, cells in sample if filled(cells) > width / 2)
    rows = chain(sample, rows)
    if not top:
        return [""] * len(sample[0][1]), rows
    line, header = next((row for row in rows if row[0] >= top), (None, []))
    if line != top:
        raise ValueError(f"{option('header_line', top)} is blank or past the end.")
    return header, rows


def _fitted(line: int, cells: list[Any], header: list[Any]) -> list[Any]:
    """Pad or trim a row to the header's length, if that loses nothing."""
    size, is_note = len(header), len(cells) == 1
    if not is_note and (filled(cells[size:]) or filled(header[len(cells) :])):
        raise ValueError(
            f"Line {line} has {len(cells)} cells, but the file has "
            f"{counted(size, 'column')}. Correct that line, or set "
            f"{option('separator')} or {option('header_line')}; if each row "
            "starts with a name that has no heading, pass "
            f"{option('row_names', True)}."
        )
    return (cells + [""] * size)[:size]


def lined_up(rows: Iterable[Row], header: list[Any]) -> Iterator[Row]:
    """Give each row a cell for each name, and pass over any repeat of the names."""
    for line, cells in rows:
        if cells != header:
            is_even = len(cells) == len(header)
            yield line, cells if is_even else _fitted(line, cells, header)


def under_header(
    rows: Iterable[Row], reading: Reading
) -> tuple[list[Any], Iterator[Row]]:
    """Return the names, and the rows lined up under them."""
    header, below = _find_header(iter(rows), reading.header_line, reading.names)
    header = ["", *header] if reading.row_names else header
    first_rows = list(islice(below := lined_up(below, header), _SAMPLE))
    if reading.header_line is None and len(first_rows) > 1:
        _check_one_header(first_rows)
    return header, chain(first_rows, below)
