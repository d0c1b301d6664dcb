"""Delimited text with a row on every line, which polars splits many times faster."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..cells import DOTTED_THOUSANDS, CellReader
from ..grid import is_total

_MOST_ODD_CELLS = 1000  # distinct ones, in a column of numbers


def _quotes_are_plain(text: str, separator: str) -> bool:
    """Say whether each quotation mark opens or closes a cell, within one line."""
    import polars as pl

    mark = f"\\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{mark}\r\n]*)'
    whole = rf"\A(?:{cell}(?:{mark}|\r?\n))*{cell}\z"
    return bool(pl.Series([text]).str.contains(whole).item())


def _has_only_rows(cells: Any, header: list[Any]) -> bool:
    """Say whether no line is blank, a repeat of the names, or a note."""
    import polars as pl

    for unwanted in ([""] * len(header), header):
        alike = cells
        for place, cell in enumerate(unwanted):
            alike = alike.filter(
                alike.to_series(place).str.strip_chars() == cell.strip()
            )
            if alike.is_empty():
                break
        else:
            return False
    # The general reader tells totals, and notes such as "End of report", from rows.
    if is_total(cells[-1, 0]):
        return False
    last = cells.filter(cells.to_series(-1).str.strip_chars() == "")
    rest = pl.all_horizontal(pl.exclude("0").str.strip_chars() == "")
    return len(header) <= 2 or last.filter(rest).is_empty()


@dataclass(frozen=True, eq=False)
class RegularTable:
    """A piece of a file, as a polars frame of text."""

    names: list[Any]
    cells: Any
    first_line: int
    lines: int
    empty = False

    @classmethod
    def of(
        cls, text: str, header: list[Any], separator: str, first_line: int
    ) -> "RegularTable | None":
        """Split the text, unless the general reader might split it in another way."""
        import polars as pl

        body = text.rstrip("\r\n")
        if (
            not separator.isascii()
            or separator == " "
            or ("\r" in text and text.count("\r") != text.count("\r\n"))
            or ('"' in body and not _quotes_are_plain(body, separator))
        ):
            return None
        try:
            cells = pl.read_csv(
                content := body.encode(),
                has_header=False,
                separator=separator,
                schema=dict.fromkeys(map(str, range(len(header))), pl.String),
            ).fill_null("")
        except pl.exceptions.PolarsError:
            return None
        codes = np.frombuffer(content, np.uint8)
        rows = int(np.count_nonzero(codes == ord("\n"))) + 1
        spare = np.count_nonzero(codes == ord(separator)) - rows * (len(header) - 1)
        if '"' in body:
            inside = pl.all().str.count_matches(separator, literal=True).sum()
            spare -= sum(cells.select(inside).row(0))
        if spare or len(cells) != rows or not _has_only_rows(cells, header):
            return None
        return cls(header, cells, first_line, rows + text.count("\n", len(body)) - 1)

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(
            self.first_line, self.first_line + len(self.cells), name="line"
        )

    def text(self, place: int) -> Any:
        """Return a column as it is written, as a polars series."""
        return self.cells.to_series(place)

    def categories(self, place: int) -> pd.Series:
        """Return a column's text, with each distinct cell held once."""
        import polars as pl

        column = self.text(place)
        distinct = column.unique(maintain_order=True)
        codes = column.cast(pl.Enum(distinct)).to_physical().to_numpy()
        names = pd.Index(distinct.to_list(), dtype=object)
        return pd.Series(
            pd.Categorical.from_codes(codes.astype(np.intp), names), self.index
        )

    def numbers(self, place: int, reader: CellReader) -> pd.Series:
        """Return floats where `reader` is sure to give the same; otherwise text."""
        import polars as pl

        text = written = self.text(place)
        if reader.decimal == ",":
            text = text.str.replace_many([".", ","], ["x", "."])
        values = text.cast(pl.Float64, strict=False).to_numpy(writable=True)
        is_odd = ~(np.abs(values) < 1e15)
        if is_odd.any():
            odd = written.filter(is_odd)
            cells = odd.unique().head(_MOST_ODD_CELLS + 1).to_list()
            read = [reader.cell(cell) for cell in cells]
            if len(cells) > _MOST_ODD_CELLS or any(isinstance(v, str) for v in read):
                return self.categories(place).astype(object)
            values[is_odd] = odd.replace_strict(cells, read, return_dtype=pl.Float64)
        if not reader.is_told and _may_hold_thousands(written):
            return self.categories(place).astype(object)
        return pd.Series(values, self.index)


def _may_hold_thousands(written: Any) -> bool:
    """Say whether every cell with a point is like 1.250, and some cell is."""
    first = written.head(20).to_list()  # these settle most columns
    if any(
        "." in cell and not DOTTED_THOUSANDS.fullmatch(cell.strip()) for cell in first
    ):
        return False
    dotted = written.filter(written.str.contains(".", literal=True))
    pattern = rf"^\s*{DOTTED_THOUSANDS.pattern}\s*$"
    return bool(len(dotted) and dotted.str.contains(pattern).all())
