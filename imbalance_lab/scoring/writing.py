"""Write scored rows as CSV. Flags that depend on the whole file are set last."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from ..validation.labels import Mask

_FORMULA = r"^[=+\-@]"
_NEGATIVE_NUMBER = r"^-\d+(?:[.,]\d+)?$"
OWN_NAMES = ("row", "score", "threshold", "flag")


def kept_as_text(cells: pl.Series, may_be_numbers: bool = False) -> pl.Series:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    is_formula = cells.str.contains(_FORMULA)
    if may_be_numbers:
        is_formula &= ~cells.str.contains(_NEGATIVE_NUMBER)
    if is_formula.any():
        cells = ("'" + cells).zip_with(is_formula, cells).alias(cells.name)
    name = f"{cells.name} (input)" if cells.name.casefold() in OWN_NAMES else cells.name
    is_named_so = pl.Series([name]).str.contains(_FORMULA).item()
    return cells.replace("", None).alias(f"'{name}" if is_named_so else name)


def write_rows(
    pieces: Iterable[Path], chosen: Mask | None, is_numbered: bool, output: Path
) -> None:
    """Join stored pieces. `chosen` says which of their flags stay, if not all."""
    rows = flagged = 0
    with output.open("wb") as stream:
        for path in pieces:
            piece = pl.read_ipc(path.read_bytes())
            flags = piece["flag"].to_numpy(writable=True)
            if chosen is not None:
                count = int(np.count_nonzero(flags))
                flags[flags] = chosen[flagged : flagged + count]
                flagged += count
            piece = piece.with_columns(flag=flags.astype(np.int8))
            if is_numbered:
                piece = piece.with_row_index("row", rows + 1)
            piece.write_csv(stream, include_header=not rows)
            rows += len(piece)
            path.unlink()
