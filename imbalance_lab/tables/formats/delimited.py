"""CSV and its relatives."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, tee

from ...validation.wording import option
from ..grid import lined_up, under_header
from ..limits import MOST, SPARE_LINES, check_size
from ..packed import PackedTable, Row, packed
from ..reading import Reading
from ..streams import cut_at_lines, faults_first_in, lines_of
from .quotes import SAMPLE_ROWS, QuoteCheck
from .regular import RegularTable

OPENING_LENGTH = 100_000  # characters, from which the separator is chosen
SEPARATORS = ",;\t|"
PARTS_IN_A_PIECE = 96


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


class _Splitter:
    """Splits text into rows, and can stop where a part of the text ends."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.line = 1
        self._quotes = QuoteCheck(separator)
        self._given = 0

    def _lines(self, part: str) -> list[str]:
        lines = lines_of(part, newline="")
        # One line can pass the limit by itself, before any row is counted.
        if len(longest := max(lines, key=len, default="")) > MOST["cells"]:
            check_size(longest.count(self.separator), "cells")
        self._given += len(lines)
        return lines

    def rows(self, parts: Iterable[str], enough: float) -> Iterator[Row]:
        """Give each row that holds something, with the line on which it starts.

        After `enough` lines, stop as soon as a row and a part end together.
        """
        lines, written = tee(chain.from_iterable(map(self._lines, parts)))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        self._given, line, before = 0, self.line, self.line - 1
        for cells in reader:
            texts = list(islice(written, before + reader.line_num + 1 - line))
            if any(map(str.strip, cells)):
                if len(texts) > 1:
                    self._quotes.add_span(line, cells, texts)
                else:
                    self._quotes.add_single(cells)
                yield line, cells
            line += len(texts)
            if enough <= reader.line_num == self._given:
                break
        self.line = line
        self._quotes.check_waiting()


def _in_pieces(
    parts: Iterator[str], splitter: _Splitter, reading: Reading
) -> Iterator[PackedTable | RegularTable]:
    """Read the first rows with every check, and later ones quickly if regular."""
    first = splitter.rows(parts, (reading.header_line or 0) + SAMPLE_ROWS + SPARE_LINES)
    header, rows = under_header(first, reading)
    yield from packed(header, rows, in_pieces=True)
    while text := "".join(islice(parts, PARTS_IN_A_PIECE)):
        if table := RegularTable.of(text, header, splitter.separator, splitter.line):
            splitter.line += table.lines
            yield table
        else:
            rows = lined_up(splitter.rows(chain([text], parts), 0), header)
            yield from packed(header, rows, in_pieces=True)


def read_delimited(
    text: Iterable[str], opening: str, reading: Reading
) -> Iterator[PackedTable | RegularTable]:
    """Read blocks of text, whose start is also given as `opening`."""
    separator = reading.separator or max(
        SEPARATORS, key=lambda s: _regularity(opening[:OPENING_LENGTH], s)
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(
            f"{option('separator')} must be one character, got {separator!r}."
        )
    parts, splitter = cut_at_lines(text, newline=""), _Splitter(separator)
    with any_cell_length():
        if reading.in_pieces:
            yield from _in_pieces(parts, splitter, reading)
            return
        rows = splitter.rows(parts, math.inf)
        with faults_first_in(islice(rows, MOST["rows"] + SPARE_LINES)):
            yield from packed(*under_header(rows, reading), in_pieces=False)
