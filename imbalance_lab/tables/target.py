"""Settle a table's target column: its two classes, and whether they are enough."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..validation.labels import check_two_classes, rare_positive, scarcest_class
from ..validation.wording import counted, option
from .cells import key
from .columns import PLAIN_READER, place_of
from .findings import Finding
from .spelling import Spelling

# Five folds, less one to test and one to tune, leave the six rows that SMOTE needs.
FEWEST_ROWS = 10


def two_classes(column: pd.Series, positive: object) -> tuple[pd.Series, Hashable]:
    """Return labels in one spelling each, and the positive one.

    Of more than two classes, a named one is set against the rest.
    """
    y: pd.Series
    values = column.astype(object)
    if column.dtype == "category":
        column = values.infer_objects()
    if column.dtype.kind == "f" and (column % 1 == 0).all():
        y = column.astype("int64")
    elif column.dtype.kind in "biu":
        y = values.infer_objects()
    else:
        y = Spelling.of(column).categories(column).astype("str")
    counts = y.value_counts()
    listed = ", ".join(
        f"{label!r} ({count:,})" for label, count in counts.head(6).items()
    )
    labels = counts.index.tolist()
    if positive is None or len(labels) == 1:
        check_two_classes(
            labels,
            f"Column {column.name!r}",
            f"Of its {len(counts):,} classes, the rarest is on "
            f"{place_of(y == labels[-1])}. Set one against the rest with "
            f"{option('positive')}, or mark one as a gap with {option('missing')}.",
        )
    if positive is None:
        if counts.nunique() == 1 and set(map(key, labels)) != {"0", "1"}:
            raise ValueError(
                f"Neither class is rarer: {listed}. Name one with {option('positive')}."
            )
        return y, rare_positive(y, None)[0]
    known = {key(label): label for label in labels} | {label: label for label in labels}
    # It may be spelt as in the file: "1.0" or "30 days".
    quantity = PLAIN_READER.quantity(str(positive)) if y.dtype.kind != "b" else None
    for spelt in (str(positive), key(positive), quantity and key(quantity.number)):
        if spelt in known:
            if len(labels) == 2:
                return y, known[spelt]
            label = str(known[spelt])
            sides = np.where(y == known[spelt], label, f"not {label}")
            return pd.Series(sides, y.index, "str", y.name), label
    raise ValueError(
        f"{option('positive', positive)} is not among the classes: {listed}."
    )


def check_enough(y: pd.Series, units: Any = None, subject: Any = None) -> None:
    """Refuse a class with too few rows that could be dealt into different folds."""
    rarest, have = scarcest_class(y, units)
    if have < FEWEST_ROWS:
        is_rows = have == (y == rarest).sum()
        kind = "row" if is_rows else "separate group or distinct row"
        kinds = "rows" if is_rows else "separate groups or distinct rows"
        grouped = ""
        if subject is not None and not is_rows:
            grouped = (
                f" The groups come from {subject!r}; if that is a real feature, "
                f"name it with {option('categorical')} or {option('numeric')}."
            )
        raise ValueError(
            f"Too few positives or negatives: {rarest!r} has "
            f"{counted(have, kind, kinds)}. At least {FEWEST_ROWS} would do, and 50 "
            f"give a clearer answer.{grouped}"
        )


def merged_classes(column: pd.Series, negative: pd.Series) -> list[Finding]:
    """Say which labels make up the negatives, if there are several."""
    rest = column[negative]
    counts = Spelling.of(rest).categories(rest).value_counts()
    if len(counts) < 2:
        return []
    listed = ", ".join(f"{label!r} ({n:,})" for label, n in counts.head(6).items())
    more = f" and {len(counts) - 6:,} more" if len(counts) > 6 else ""
    return [
        Finding(
            "has more than two classes",
            column.name,
            f"{listed}{more} count as negative",
            f"If one means unknown, mark it as a gap with {option('missing')}.",
        )
    ]
