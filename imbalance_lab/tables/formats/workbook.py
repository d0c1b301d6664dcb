"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...validation.wording import option
from ..cells import key
from ..grid import filled, under_header
from ..limits import MOST, SPARE_LINES
from ..packed import PackedTable, packed
from ..reading import Reading

# Each row's cells, under its line number.
Grid = dict[int, list[Any]]


def _grid(sheet: Any) -> Grid:
    """Keep the rows that hold something: a stray space can make a million others."""
    if sheet.start is None:
        return {}
    grid, indent = {}, [""] * sheet.start[1]
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells) and filled(cells):
            grid[line] = indent + cells
        if len(grid) > MOST["rows"] + SPARE_LINES:
            break
    # A cell merged down a column holds for each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left == right and left < len(grid.get(top + 1, ())):
            for line in filter(grid.__contains__, range(top + 1, bottom + 2)):
                grid[line][left] = grid[top + 1][left]
    return grid


def read_workbook(path: Path, reading: Reading) -> Iterator[PackedTable]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    merges, wanted = path.suffix.lower() != ".ods", reading.sheet
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            if wanted is None and key(reading.usual_sheet or "") in map(key, names):
                wanted = reading.usual_sheet
            grids = [
                _grid(book.get_sheet_by_name(sheet.name, load_merged_cells=merges))
                for sheet in book.sheets_metadata
                if (
                    sheet.visible == SheetVisibleEnum.Visible
                    if wanted is None
                    else key(sheet.name) == key(wanted)
                )
            ]
    except CalamineError as error:
        raise ValueError(
            f"{path.name} cannot be read as a workbook: {error}"
        ) from error
    tables = [grid for grid in grids if any(filled(row) > 1 for row in grid.values())]
    if len(tables or grids) != 1:
        raise ValueError(f"Choose one of the sheets {names} with {option('sheet')}.")
    header, rows = under_header((tables or grids)[0].items(), reading)
    return packed(header, rows, reading.in_pieces)
