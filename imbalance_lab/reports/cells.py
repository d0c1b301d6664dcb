"""Numbers and small tables, written for people. The text and the page share them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from ..validation.wording import percent

MISSING = "-"
_OUTCOMES = {
    "flagged": "Flagged",
    "caught": "Positives caught",
    "missed": "Positives missed",
    "false_alarms": "False alarms",
    "cost": "Cost",
}

Format = Callable[[float], str]


class Cell(NamedTuple):
    """What a table shows, and a smaller line under it."""

    main: str
    under: str = ""
    is_range: bool = False

    def __str__(self) -> str:
        return f"{self.main} ({self.under})" if self.under else self.main


class Table(NamedTuple):
    """Headings, and rows that each start with their name."""

    headings: list[str]
    rows: list[list[Cell]]

    def __str__(self) -> str:
        lines = [self.headings, *([str(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines
        )


def amount(value: float) -> str:
    """Write a count or a cost: whole from 10 up, and with two digits below that."""
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 3):z.2g}"


def decimals(value: float) -> str:
    return f"{value:z.3f}"


def plain(value: float, written: Format) -> Cell:
    return Cell(MISSING if math.isnan(value) else written(value))


def ranged(row: pd.Series, written: Format, middle: str = "estimate") -> Cell:
    if math.isnan(row[middle]):
        return Cell(MISSING)
    low, high = written(row["low"]).removesuffix("%"), written(row["high"])
    return Cell(written(row[middle]), f"{low} to {high}", is_range=True)


def outcome_table(per_thousand: pd.DataFrame) -> Table:
    return Table(
        ["Per 1,000 rows", "With the model", "Flag nothing", "Flag all"],
        [
            [
                Cell(_OUTCOMES[str(name)]),
                ranged(row, amount),
                plain(row["flag_nothing"], amount),
                plain(row["flag_everything"], amount),
            ]
            for name, row in per_thousand.iterrows()
        ],
    )


def segment_table(segments: pd.DataFrame, heading: str) -> Table:
    rows = []
    for name, part in segments.groupby("segment", sort=False):
        found = part.droplevel("segment").T
        note = "too few to judge" if part["too_small"].any() else ""
        shares = (
            ranged(found[each], percent) for each in ("flagged", "recall", "precision")
        )
        rows.append([Cell(str(name), note), *shares])
    return Table(
        [heading, "Rows flagged", "Positives caught", "Flags that are right"], rows
    )
