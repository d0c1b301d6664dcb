"""CSV and its relatives."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, tee

from ...validation.wording import option
from ..grid import Row, under_header
from ..limits import MOST, SPARE_LINES, check_size
from ..packed import PackedTable
from ..reading import Reading
from ..streams import faults_first_in, whole_lines
from .quotes import QuoteCheck

OPENING_LENGTH = 100_000  # characters, from which the separator is chosen
_SEPARATORS = ",;\t|"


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


def _lines(text: Iterable[str], separator: str) -> Iterator[list[str]]:
    for lines in whole_lines(text, newline=""):
        # One line can pass the limit by itself, before any row is counted.
        if len(longest := max(lines, key=len, default="")) > MOST["cells"]:
            check_size(longest.count(separator), "cells")
        yield lines


def _rows(text: Iterable[str], separator: str) -> Iterator[Row]:
    """Give each row that holds something, with the line on which it starts."""
    lines, written = tee(chain.from_iterable(_lines(text, separator)))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    quotes, line = QuoteCheck(separator), 1
    for cells in reader:
        texts = list(islice(written, reader.line_num + 1 - line))
        if any(map(str.strip, cells)):
            if len(texts) > 1:
                quotes.add_span(line, cells, texts)
            else:
                quotes.add_single(cells)
            yield line, cells
        line += len(texts)
    quotes.check_waiting()


def read_delimited(text: Iterable[str], opening: str, reading: Reading) -> PackedTable:
    """Read blocks of text, whose start is also given as `opening`."""
    separator = reading.separator or max(
        _SEPARATORS, key=lambda s: _regularity(opening[:OPENING_LENGTH], s)
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(
            f"{option('separator')} must be one character, got {separator!r}."
        )
    rows = _rows(text, separator)
    with any_cell_length(), faults_first_in(islice(rows, MOST["rows"] + SPARE_LINES)):
        return under_header(rows, reading)
