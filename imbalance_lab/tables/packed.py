"""`PackedTable`: a file's cells, held in about as much memory as the file takes."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .limits import MOST, check_size

BATCH_CELLS = 30_000  # few enough to stay in the processor's cache
PIECE_CELLS = 1_000_000
_FEWEST_BATCH_ROWS = 16  # fewer cells than this are hardly worth joining

Packed = str | Sequence[Any]
# A line number, and the cells of the row that starts there.
Row = tuple[int, list[Any]]


def pack(cells: Sequence[Any]) -> Packed:
    """Join cells of text into one string: each would take 50 bytes more by itself."""
    try:
        text = "\0".join(cells)
    except TypeError:  # a workbook's numbers and dates
        return cells
    return text if text.count("\0") == len(cells) - 1 else cells


def unpack(packed: Packed) -> Sequence[Any]:
    return packed.split("\0") if isinstance(packed, str) else packed


class PackedTable:
    """Takes cells a row at a time, and gives them back a column at a time."""

    def __init__(self, names: list[Any], categorical: Collection[Any] = ()) -> None:
        self._names, self._categorical = names, categorical
        self._lines = array("q")
        self._batch: list[list[Any]] = []
        self._batch_rows = max(BATCH_CELLS // max(len(names), 1), _FEWEST_BATCH_ROWS)
        self._most_rows = min(MOST["rows"], MOST["cells"] // max(len(names), 1))
        self._columns: list[list[Packed]] = [[] for _ in names]

    @property
    def empty(self) -> bool:
        return not (self._lines and self._names)

    def append(self, line: int, cells: list[Any]) -> None:
        self._lines.append(line)
        self._batch.append(cells)
        if (rows := len(self._lines)) > self._most_rows:
            check_size(rows, "rows")
            check_size(rows * len(cells), "cells")
        if len(self._batch) >= self._batch_rows:
            self._pack_batch()

    def _pack_batch(self) -> None:
        for place, cells in enumerate(zip(*self._batch, strict=True)):
            self._columns[place].append(pack(cells))
        self._batch = []

    def items(self) -> Iterator[tuple[Any, pd.Series]]:
        """Give each name and column once, and free the column's text on the way."""
        self._pack_batch()
        index = pd.Index(np.array(self._lines), name="line")
        for name, batches in zip(self._names, self._columns, strict=True):
            cells: list[Any] = []
            for batch in batches:
                cells += unpack(batch)
            batches.clear()
            values = np.fromiter(cells, object, len(cells))
            column = pd.Series(values, index, dtype=object, copy=False)
            is_category = name in self._categorical
            yield name, column.astype("category") if is_category else column


def packed(
    names: list[Any],
    rows: Iterable[Row],
    in_pieces: bool,
    categorical: Collection[Any] = (),
) -> Iterator[PackedTable]:
    """Pack rows into one table, or into pieces. The last may be empty."""
    table, most = PackedTable(names, categorical), PIECE_CELLS // max(len(names), 1) + 1
    for count, (line, cells) in enumerate(rows, 1):
        table.append(line, cells)
        if in_pieces and not count % most:
            yield table
            table = PackedTable(names, categorical)
    yield table
