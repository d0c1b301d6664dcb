"""Read a file of any length a piece at a time, as an earlier one like it was read."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from .cells import CellReader, as_word, key
from .columns import find_column
from .files import Cells, check_new_name, column_name, read_cells, typed
from .formats.delimited import SEPARATORS
from .formats.regular import RegularTable
from .grid import is_total
from .reading import Reading

_OF_CELLS = ("decimal", "thousands", "missing")


def _as_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else "" if pd.isna(cell) else as_word(cell)


def _is_note(cells: pd.DataFrame) -> pd.Series:
    """Mark a last line of totals, and those such as "End of report" or "-----"."""
    is_note = pd.Series(cells.shape[1] > 2, cells.index)
    for place in reversed(range(cells.shape[1])):
        text = cells.iloc[:, place][is_note].map(_as_text).astype(str).str.strip()
        is_note[is_note] = (text == "") if place else text.str.contains(r" |^\W+$")
        if not is_note.any():
            break
    first = cells.iloc[:, 0][~is_note]
    # Above the last line too, the word would be a category.
    if (
        len(first) > 1
        and is_total(first.iloc[-1])
        and (first == first.iloc[-1]).sum() == 1
    ):
        is_note[first.index[-1]] = True
    return is_note


class Piece:
    """Some of a file's rows. A column is typed only when it is asked for."""

    def __init__(self, cells: Cells, reader: CellReader) -> None:
        self._reader = reader
        self._cells: RegularTable | pd.DataFrame
        self.notes: list[int] = []  # the lines that were no rows
        if isinstance(cells, RegularTable):
            self._cells, headings = cells, cells.names
        else:
            headings, columns = map(list, zip(*cells.items(), strict=True))
            frame = pd.concat(columns, axis=1, ignore_index=True)
            is_note = _is_note(frame)
            self._cells, self.notes = frame[~is_note], frame.index[is_note].tolist()
        self.names = [column_name(name, place) for place, name in enumerate(headings)]
        taken: set[str] = set()
        for name in self.names:
            check_new_name(name, taken)
            taken.add(key(name))

    def __len__(self) -> int:
        return len(self._cells.index)

    def find(self, wanted: Any, purpose: str) -> str:
        """Return a column's name as this file spells it."""
        return str(find_column(pd.DataFrame(columns=self.names), wanted, purpose))

    def table(self, numbers: Collection[str], others: Collection[str]) -> pd.DataFrame:
        """Type some columns, as `read_table` would."""
        cells, columns, units = self._cells, {}, {}
        for name in dict.fromkeys([*numbers, *others]):
            place = self.names.index(name)
            if isinstance(cells, pd.DataFrame):
                column = cells.iloc[:, place]
            elif name in numbers:
                column = cells.numbers(place, self._reader)
            else:
                column = cells.categories(place)
            columns[name], units[name] = typed(column, self._reader)
        table = pd.DataFrame(columns, copy=False)
        table.attrs["units"] = {name: unit for name, unit in units.items() if unit}
        return table

    def text(self, name: str) -> pl.Series:
        """Return a column as it is written, so that 007 is not 7."""
        cells, place = self._cells, self.names.index(name)
        if isinstance(cells, RegularTable):
            text: pl.Series = cells.text(place)
        else:
            text = pl.Series(list(map(_as_text, cells.iloc[:, place])), dtype=pl.String)
        return text.str.strip_chars().alias(name)

    def plain_text(self, name: str) -> pl.Series:
        """Return `text`, with numbers such as 1.250,5 written as 1250.5."""
        text = self.text(name)
        if not self._reader.is_told:
            return text
        cells = (cell for cell in text.unique() if not cell.isdigit())
        values = {cell: self._reader.cell(cell) for cell in cells}
        return text.replace(
            {cell: _as_text(v) for cell, v in values.items() if not isinstance(v, str)}
        )


def _reading(
    saved: Mapping[str, Any], told: Mapping[str, Any], names: Collection[Any]
) -> tuple[Reading, CellReader]:
    """Keep the saved options that a new file cannot show for itself."""
    options = {name: value for name, value in saved.items() if value is not None}
    usual_sheet = options.pop("sheet", None)
    if options.get("separator", ",") in SEPARATORS:
        options.pop("separator", None)
    if options.get("header_line"):
        del options["header_line"]
    if "decimal" in told or "thousands" in told:  # the two marks go together
        options |= {"decimal": None, "thousands": None}
    options |= told
    decimal, thousands, missing = (options.pop(name, None) for name in _OF_CELLS)
    reading = Reading(
        **options,
        in_pieces=True,
        names=frozenset(map(key, names)),
        usual_sheet=usual_sheet,
    )
    missing = [missing] if isinstance(missing, str) else missing or ()
    return reading, CellReader(decimal, thousands, missing)


def read_pieces(
    path: Path,
    saved: Mapping[str, Any],
    told: Mapping[str, Any],
    names: Collection[Any],
) -> Iterator[Piece]:
    """Read a file that should have these `names`. `told` options overrule the saved."""
    reading, reader = _reading(saved, told, names)
    with closing(read_cells(path, reading)) as pieces:  # type: ignore[type-var]
        for cells in pieces:
            if not cells.empty:
                yield Piece(cells, reader)
