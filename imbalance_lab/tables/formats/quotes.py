"""Refuse a stray quotation mark that has swallowed whole rows into one cell."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ..grid import is_number
from ..packed import Packed, pack, unpack

SAMPLE_ROWS = 1000

_RowTest = Callable[[list[str], int], bool]


class _Span(NamedTuple):
    """A row that takes several lines."""

    line: int
    quoted: int  # the place of the cell that runs on
    texts: Packed


def _row_test(rows: list[list[str]]) -> _RowTest:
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


def _check_span(span: _Span, is_row: _RowTest, separator: str) -> None:
    texts, rows, starts_with_row = unpack(span.texts), 0, False
    for place, text in enumerate(texts):
        alone = [cell.strip().strip('"') for cell in text.split(separator)]
        if not is_row(alone, span.quoted):
            continue
        rows, starts_with_row = rows + 1, starts_with_row or place == 0
        if rows > 1 and (starts_with_row or rows > len(texts) / 2):
            raise ValueError(
                f"Line {span.line} opens a quotation mark that is not closed on that "
                f"line, so the rows up to line {span.line + len(texts) - 1} would be "
                "read as one. Remove the mark, or double it inside a quoted cell."
            )


class QuoteCheck:
    """Compares the lines of each row that takes several with the first plain rows."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self._sample: list[Packed] = []
        self._waiting: list[_Span] = []
        self._is_row: _RowTest | None = None

    def add_single(self, cells: list[str]) -> None:
        if len(self._sample) < SAMPLE_ROWS:
            self._sample.append(pack(cells))

    def add_span(self, line: int, cells: list[str], texts: list[str]) -> None:
        quoted = next(n for n, cell in enumerate(cells) if "\n" in cell or "\r" in cell)
        self._waiting.append(_Span(line, quoted, pack(texts)))
        if len(self._sample) == SAMPLE_ROWS:
            self.check_waiting()

    def check_waiting(self) -> None:
        for span in self._waiting:
            if self._is_row is None:
                self._is_row = _row_test([list(unpack(row)) for row in self._sample])
            _check_span(span, self._is_row, self._separator)
        self._waiting.clear()
