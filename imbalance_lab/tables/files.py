"""`read_table`: choose a file's reader by its ending, and type its cells."""

import zipfile
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from os import PathLike
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import pandas as pd

from ..validation.wording import option
from .cells import CellReader, as_word, key
from .formats.parquet import read_parquet
from .formats.regular import RegularTable
from .formats.text import read_text
from .formats.workbook import read_workbook
from .limits import check_size
from .packed import PackedTable
from .reading import Reading

Cells = pd.DataFrame | PackedTable | RegularTable

_UNREAD = (
    ".7z",
    ".bz2",
    ".feather",
    ".json",
    ".jsonl",
    ".ndjson",
    ".pkl",
    ".rar",
    ".xz",
)
_TEXT = (".csv", ".tsv", ".arff", ".dat", ".data", ".gz")


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [
        entry
        for entry in archive.infolist()
        if not entry.is_dir() and not PurePosixPath(entry.filename).name.startswith(".")
    ]
    endings = (*_TEXT, *(ending for ending in READERS if ending != ".zip"))
    tables = [entry for entry in files if entry.filename.lower().endswith(endings)]
    others = [
        entry
        for entry in files
        if not any(
            w in entry.filename.lower() for w in ("readme", "licen", "names", ".zip")
        )
    ]
    if len(tables or others) != 1:
        names = [entry.filename for entry in files][:10]
        raise ValueError(
            f"The archive must hold one table, but holds {names}. Unpack it."
        )
    return (tables or others)[0]


def _read_archive(path: Path, reading: Reading) -> Iterator[Cells]:
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as scratch:
            entry = _only_table(archive)
            check_size(entry.file_size, "bytes")
            yield from read_cells(Path(archive.extract(entry, scratch)), reading)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(
            f"{path.name} cannot be read as an archive: {error}"
        ) from error


# Any other ending is text.
READERS: dict[str, Callable[[Path, Reading], Iterator[Cells]]] = {
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
    ".zip": _read_archive,
}


def read_cells(path: Path, reading: Reading) -> Iterator[Cells]:
    """Give a file's cells as they are written: whole, or in pieces."""
    size = path.stat().st_size
    if not reading.in_pieces:
        check_size(size, "bytes")
    if path.suffix.lower() in _UNREAD:
        raise ValueError(
            f"{path.suffix} files are not read. Save the table as CSV or Parquet."
        )
    return READERS.get(path.suffix.lower(), read_text)(path, reading)


def column_name(heading: object, place: int) -> str:
    return as_word(heading) or f"column {place + 1}"


def check_new_name(name: str, taken: Container[str]) -> None:
    if key(name) in taken:
        raise ValueError(
            f"Two columns are named {name!r}. Rename one or, if that is a row of "
            f"data, give the line of the names with {option('header_line')} "
            "(0 for none)."
        )


def typed(column: pd.Series, reader: CellReader) -> tuple[pd.Series, str]:
    """Return a column's values, and any unit that they all share."""
    if column.dtype.kind in "Mb":
        return column, ""
    if column.dtype != "category":
        return reader.column(column)
    column = column.cat.remove_unused_categories()
    values, unit = reader.column(pd.Series(column.cat.categories, dtype=object))
    codes = column.cat.codes.to_numpy()
    categories = values.astype("category").array.take(codes, allow_fill=True)
    return pd.Series(categories, column.index), unit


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
    """Read a table from a text, ARFF, KEEL, Parquet, Excel or zip file.

    The options are those of :doc:`the command <command>`. The index holds each
    row's line number. A column with both numbers and words is returned as it is,
    for `inspect_table` to refuse unless it is dropped. A unit that a whole column
    shares is moved to ``attrs["units"]``.

    Examples
    --------
    >>> lab.read_table(lab.example_file())[["age", "sex", "TSH"]].head(2)
           age sex    TSH
    line
    2     72.0   M   30.0
    3     15.0   F  145.0
    """
    missing = [missing] if isinstance(missing, str) else list(missing)
    reader = CellReader(decimal, thousands, missing)
    reading = Reading(separator, encoding, header_line, row_names, sheet)
    [cells] = read_cells(Path(path), reading)
    assert not isinstance(cells, RegularTable)
    if cells.empty:
        raise ValueError("The file has column names, but no rows.")

    columns, units, taken = {}, {}, set[str]()
    for place, (heading, column) in enumerate(cells.items()):
        check_new_name(name := column_name(heading, place), taken)
        values, units[name] = typed(column, reader)
        if as_word(heading) or values.notna().any():
            columns[name] = values
            taken.add(key(name))
    table = pd.DataFrame(columns)
    table.attrs["units"] = {name: unit for name, unit in units.items() if unit}
    table.attrs["reading"] = {
        "separator": separator,
        "encoding": encoding,
        "header_line": header_line,
        "row_names": row_names,
        "decimal": decimal,
        "thousands": thousands,
        "missing": missing,
        "sheet": sheet,
    }
    return table
