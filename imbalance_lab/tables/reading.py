"""`Reading`: the options that say how a file is written, and how to go through it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    separator: str | None = None
    encoding: str = "utf-8"
    header_line: int | None = None
    row_names: bool = False
    sheet: str | None = None
    # These three are for a file that a model is to score.
    in_pieces: bool = False  # and so with no limit on its size
    names: frozenset[str] = frozenset()  # they show which line is the header
    usual_sheet: str | None = None
