"""Find the column names among a file's lines, and line the rows up under them."""

import re
from itertools import islice
from typing import Any

import pandas as pd

from ..validation.wording import counted, option
from .cells import is_gap
from .limits import check_size
from .reading import Reading

# Each row's cells, under its line number.
Grid = dict[int, list[Any]]

_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?\s*")
_NAME = re.compile(r"[^\W\d]")
_SAMPLE = 200


def filled(cells: list[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def is_number(cell: Any) -> bool:
    return bool(_NUMBER.fullmatch(str(cell)))


def _check_one_header(table: pd.DataFrame) -> None:
    """Refuse a first row that has words above all the columns of numbers."""
    first, rest = table.iloc[0], table.iloc[1:_SAMPLE]
    above = [
        str(cell).strip()
        for cell, is_numeric in zip(
            first, rest.map(is_number).mean() > 0.7, strict=True
        )
        if is_numeric and not is_gap(cell)
    ]
    # One word throughout is a mark for a gap.
    if len(set(above)) > 1 and all(_NAME.search(c) and not is_number(c) for c in above):
        line = table.index.tolist()[0]
        raise ValueError(
            f"Line {line} looks like a second line of names: {above[:4]}. If those are "
            f"the names, pass {option('header_line', line)}. If not, delete the line."
        )


def under_header(grid: Grid, reading: Reading) -> pd.DataFrame:
    width = max(map(filled, islice(grid.values(), _SAMPLE)), default=0)
    if width < 2:
        raise ValueError(
            "The file is empty, or has one column. If its cells are not divided by "
            f"commas, semicolons, tabs or bars, give {option('separator')}."
        )
    top = reading.header_line
    if top is None:
        # A title fills few of its line's cells.
        top = next(n for n, cells in grid.items() if filled(cells) > width / 2)
    if top and top not in grid:
        raise ValueError(f"{option('header_line', top)} is blank or past the end.")
    header = grid[top] if top else [""] * len(next(iter(grid.values())))
    header = ["", *header] if reading.row_names else header
    size, rows = len(header), {}
    for line, cells in grid.items():
        if line <= top or cells == header:
            continue
        if len(cells) != size:
            is_note = len(cells) == 1
            if not is_note and (filled(cells[size:]) or filled(header[len(cells) :])):
                raise ValueError(
                    f"Line {line} has {len(cells)} cells, but the file has "
                    f"{counted(size, 'column')}. Mend that line, or set "
                    f"{option('separator')} or {option('header_line')}; if each row "
                    "starts with a name that has no heading, pass "
                    f"{option('row_names', True)}."
                )
            cells = (cells + [""] * size)[:size]
        rows[line] = cells
    check_size(len(rows), "rows")
    index = pd.Index(list(rows), name="line")
    table = pd.DataFrame(list(rows.values()), index, header, dtype=object)
    if reading.header_line is None and len(table) > 1:
        _check_one_header(table)
    return table
