"""`Reading`: the options that say how a file is written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    separator: str | None
    encoding: str
    header_line: int | None
    row_names: bool
    sheet: str | None
