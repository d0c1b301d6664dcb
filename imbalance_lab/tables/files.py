"""Read a CSV, TSV, Parquet or Excel file into a table, or say what prevents it."""

import csv
import glob
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import CellReader, as_word, key

MOST_ROWS = 250_000
MOST_BYTES = 100_000_000

_SEPARATORS = ",;\t|"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_NESTED = ("list", "array", "struct", "map", "blob")

# Each row's cells, under its line number.
Grid = dict[int, list[Any]]


def _check_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise ValueError(f"The file has over {most:,} {unit}, the limit. Use a sample.")


def _text(path: Path, encoding: str) -> str:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        _check_size(len(content), MOST_BYTES, "bytes")
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} is not {encoding} text. Name the file's encoding with "
            "--encoding: for example gbk, big5, cp1252 or utf-16."
        ) from error
    except LookupError as error:
        raise ValueError(f"--encoding {encoding!r} is not a known encoding.") from error
    except (EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} is damaged: {error}") from error


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            # A stray quote swallows whole rows into one cell.
            if reader.line_num > line and any(
                "\n" in cell.strip() and cell.count(separator) >= max(len(cells) - 1, 4)
                for cell in cells
            ):
                raise csv.Error
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} opens a quotation mark that is not closed."
        ) from error


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """Count the lines that a separator splits alike, and into how many cells."""
    rows = csv.reader(
        io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True
    )
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _delimited(path: Path, encoding: str, separator: str | None) -> Grid:
    text = _text(path, encoding)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"Line {line} holds a NUL character. Try --encoding utf-16; a workbook or "
            "a Parquet file must have its usual ending."
        )
    separator = separator or max(
        _SEPARATORS, key=lambda s: _regularity(text[:100_000], s)
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f"--separator must be one character, got {separator!r}.")
    return dict(islice(_records(text, separator), MOST_ROWS + 100))


def _workbook(path: Path, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    merges = path.suffix.lower() != ".ods"
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=merges)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise ValueError(
            f"{path.name} cannot be read as a workbook: {error}"
        ) from error
    chosen = [
        content
        for name, content in sheets.items()
        if (content.width > 1 if sheet is None else key(name) == key(sheet))
    ]
    if len(chosen) != 1:
        raise ValueError(f"Choose one of the sheets {list(sheets)} with --sheet.")
    _check_size(chosen[0].height, MOST_ROWS + 100, "rows")
    rows = chosen[0].to_python(skip_empty_area=False)
    # A cell merged down a column holds for each of its rows.
    for (top, left), (bottom, right) in chosen[0].merged_cell_ranges or []:
        if left == right and top < len(rows) and left < len(rows[top]):
            for cells in rows[top : bottom + 1]:
                cells[left] = rows[top][left]
    return {line: cells for line, cells in enumerate(rows, 1) if _filled(cells)}


def _parquet(path: Path) -> pd.DataFrame:
    import duckdb

    try:
        with duckdb.connect() as db:
            db.execute("SET enable_progress_bar = false")
            source = db.read_parquet(
                glob.escape(str(path.resolve())), hive_partitioning=False
            )
            _check_size(len(source), MOST_ROWS, "rows")
            table: pd.DataFrame = source.df()
            nested = [
                c
                for c, kind in zip(source.columns, source.types, strict=True)
                if kind.id in _NESTED
            ]
    except duckdb.Error as error:
        raise ValueError(f"{path.name} cannot be read as Parquet: {error}") from error
    for name in nested:
        table[name] = table[name].map("nested {}".format, na_action="ignore")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


def _filled(cells: list[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def _under_header(grid: Grid, header_line: int | None, row_names: bool) -> pd.DataFrame:
    """Find the column names, and line the rows up under them."""
    width = max(map(_filled, islice(grid.values(), 200)), default=0)
    if width < 2:
        raise ValueError(
            "The file is empty, or has one column. If its cells are not divided by "
            "commas, semicolons, tabs or bars, name the character with --separator."
        )
    if header_line is None:
        # A title fills few of its line's cells.
        header_line = next(n for n, cells in grid.items() if _filled(cells) > width / 2)
    if header_line and header_line not in grid:
        raise ValueError(f"--header-line {header_line} is blank or past the end.")
    header = grid[header_line] if header_line else [""] * len(next(iter(grid.values())))
    header = [""] * row_names + header
    size, rows = len(header), {}
    for line, cells in grid.items():
        if line <= header_line or cells == header:
            continue
        if len(cells) != size:
            is_note = len(cells) == 1
            if not is_note and (_filled(cells[size:]) or _filled(header[len(cells) :])):
                raise ValueError(
                    f"Line {line} has {len(cells)} cells, but there are {size} "
                    "columns. Mend that line, or set --separator or --header-line; if "
                    "each row starts with a name that has no heading, "
                    "pass --row-names."
                )
            cells = (cells + [""] * size)[:size]
        rows[line] = cells
    _check_size(len(rows), MOST_ROWS, "rows")
    index = pd.Index(list(rows), name="line")
    return pd.DataFrame(list(rows.values()), index, header, dtype=object)


def read_table(
    path: str | PathLike[str],
    *,
    separator: str | None = None,
    encoding: str = "utf-8",
    header_line: int | None = None,
    row_names: bool = False,
    decimal: str | None = None,
    thousands: str | None = None,
    missing: Iterable[str] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a text, Parquet or Excel table of up to 250,000 rows and 100 MB.

    The options are those of :doc:`the command <command>`. The index holds each
    row's line number. A column with both numbers and words is returned as it is,
    for `inspect_table` to refuse unless it is dropped.

    Examples
    --------
    >>> lab.read_table(lab.example_file())[["age", "sex", "TSH"]].head(2)
           age sex    TSH
    line
    2     72.0   M   30.0
    3     15.0   F  145.0
    """
    reader = CellReader(
        decimal, thousands, [missing] if isinstance(missing, str) else missing
    )
    path = Path(path)
    _check_size(path.stat().st_size, MOST_BYTES, "bytes")
    if path.suffix.lower() in (".parquet", ".pq"):
        cells = _parquet(path)
    elif path.suffix.lower() in _WORKBOOKS:
        cells = _under_header(_workbook(path, sheet), header_line, row_names)
    else:
        cells = _under_header(
            _delimited(path, encoding, separator), header_line, row_names
        )
    if cells.empty:
        raise ValueError("The file has column names, but no rows.")

    columns, taken = {}, set()
    for place, (heading, column) in enumerate(cells.items(), 1):
        name = as_word(heading) or f"column {place}"
        if key(name) in taken:
            raise ValueError(
                f"Two columns are named {name!r}. Rename one or, if that is a row of "
                "data, give the line of the names with --header-line (0 for none)."
            )
        values = column if column.dtype.kind in "Mb" else reader.column(column)
        if as_word(heading) or values.notna().any():
            columns[name] = values
            taken.add(key(name))
    return pd.DataFrame(columns)
