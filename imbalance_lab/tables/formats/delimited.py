"""CSV and its relatives."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

import pandas as pd

from ...validation.wording import option
from ..grid import Grid, is_number, under_header
from ..limits import MOST, SPARE_LINES
from ..reading import Reading

_SEPARATORS = ",;\t|"
_SAMPLE = 1000


@contextmanager
def any_cell_length() -> Iterator[None]:
    before = csv.field_size_limit(MOST["bytes"])
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """Count the lines that a separator splits alike, and into how many cells."""
    rows = csv.reader(
        io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True
    )
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _row_test(rows: list[list[str]]) -> Callable[[list[str], int], bool]:
    """Return a test of whether cells resemble these rows, but for one column."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    seen = [set(column) for column in columns]
    is_numeric = [any(map(is_number, column)) for column in columns]

    def fits(cell: str, place: int) -> bool:
        if cell in seen[place] or is_numeric[place]:
            return cell in seen[place] or is_number(cell)
        return len(seen[place]) > len(columns[place]) / 2  # any text may stand here

    return lambda cells, quoted: (
        len(cells) == width
        and all(
            fits(cell, place) for place, cell in enumerate(cells) if place != quoted
        )
    )


def _check_quotes(grid: Grid, spans: dict[int, list[str]], separator: str) -> None:
    """Refuse a stray quotation mark that has swallowed whole rows into one cell."""
    single = (cells for line, cells in grid.items() if line not in spans)
    is_row = _row_test(list(islice(single, _SAMPLE)))
    for line, texts in spans.items():
        cells = grid[line]
        quoted = next(n for n, cell in enumerate(cells) if {"\n", "\r"} & set(cell))
        alone = [
            [cell.strip().strip('"') for cell in text.split(separator)]
            for text in texts
        ]
        rows = [is_row(cells, quoted) for cells in alone]
        if sum(rows) > 1 and (rows[0] or sum(rows) > len(rows) / 2):
            raise ValueError(
                f"Line {line} opens a quotation mark that is not closed on that line, "
                f"so the rows up to line {line + len(texts) - 1} would be read as one. "
                "Remove the mark, or double it inside a quoted cell."
            )


def read_delimited(text: str, reading: Reading) -> pd.DataFrame:
    separator = reading.separator or max(
        _SEPARATORS, key=lambda s: _regularity(text[:100_000], s)
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(
            f"{option('separator')} must be one character, got {separator!r}."
        )
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    grid, spans, line = {}, {}, 1
    with any_cell_length():
        for cells in reader:
            if any(map(str.strip, cells)):
                grid[line] = cells
                if reader.line_num > line:
                    spans[line] = lines[line - 1 : reader.line_num]
            line = reader.line_num + 1
            if len(grid) > MOST["rows"] + SPARE_LINES:
                break
    if spans:
        _check_quotes(grid, spans, separator)
    return under_header(grid, reading)
