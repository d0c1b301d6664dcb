"""An audit's measures, for each value of a column."""

from typing import Any

import numpy as np
import pandas as pd

from ..validation.labels import as_vector, check_same_length
from .decisions import Decisions
from .measures import METRICS, Measures

FEWEST_OF_A_CLASS = 20
MOST_SEGMENTS = 1000
NO_VALUE = "(missing)"


def as_segments(by: Any, rows: int) -> "pd.Categorical[Any]":
    """Return each row's segment. Rows with no value are a segment too."""
    if isinstance(by, str):
        raise ValueError(f"by must hold a value for each row: pass table[{by!r}].")
    values = as_vector(by, "by")
    check_same_length(y_true=rows, by=len(values))
    segments = pd.Categorical(values)
    if (count := len(segments.categories)) > MOST_SEGMENTS:
        raise ValueError(
            f"There are {count:,} segments, and the limit is {MOST_SEGMENTS:,}. Put "
            "the values into a few bands first."
        )
    if segments.isna().any():
        segments = segments.set_categories(
            list(dict.fromkeys([*segments.categories, NO_VALUE]))
        ).fillna(NO_VALUE)
    return segments


def by_segment(
    rows: Decisions, segments: "pd.Categorical[Any]", measures: Measures
) -> pd.DataFrame:
    """Measure each segment at the flags that the whole table was given."""
    sizes = np.bincount(segments.codes, minlength=len(segments.categories))
    members = np.split(segments.codes.argsort(kind="stable"), sizes.cumsum()[:-1])
    tables = {}
    for name, places in zip(segments.categories, members, strict=True):
        if len(places):
            part = rows.take(places)
            table = measures.measure(part).loc[METRICS]
            notes = [
                measures.why_missing(metric, part) if np.isnan(value) else ""
                for metric, value in zip(METRICS, table["estimate"], strict=True)
            ]
            is_small = part.fewest < FEWEST_OF_A_CLASS
            tables[name] = table.assign(too_small=is_small, note=notes)
    return pd.DataFrame(pd.concat(tables, names=["segment", "metric"]))
