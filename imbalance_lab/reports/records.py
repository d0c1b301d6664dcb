"""Tables as JSON holds them."""

import math
from typing import Any

import pandas as pd


def _cell(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def by_row(table: pd.DataFrame) -> dict[str, Any]:
    """Map each row's name to its cells. What is undefined or infinite is None."""
    return {
        str(name): {column: _cell(value) for column, value in row.items()}
        for name, row in table.to_dict("index").items()
    }


def of_segments(segments: pd.DataFrame | None) -> dict[str, Any]:
    if segments is None:
        return {"segments": {}, "small_segments": []}
    parts = {
        str(name): part.droplevel("segment")
        for name, part in segments.groupby("segment", sort=False)
    }
    return {
        "segments": {
            name: by_row(part[["estimate", "low", "high"]])
            for name, part in parts.items()
        },
        "small_segments": [n for n, part in parts.items() if part["too_small"].any()],
    }
