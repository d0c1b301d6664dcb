"""Settle a table's target column: its two classes, and whether they are enough."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from ..validation.labels import check_two_classes, rare_positive, scarcest_class
from ..validation.wording import counted, option
from .cells import key
from .columns import PLAIN_READER, place_of
from .spelling import Spelling

# Five folds, less one to test and one to tune, leave the six rows that SMOTE needs.
FEWEST_ROWS = 10


def two_classes(column: pd.Series, positive: object) -> tuple[pd.Series, Hashable]:
    """Return labels in one spelling each, and the positive one."""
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
    check_two_classes(
        counts.index.tolist(),
        f"Column {column.name!r}",
        f"Of its {len(counts):,} classes, the rarest is on "
        f"{place_of(y == counts.index[-1])}. Mend or merge them, or mark one as a gap "
        f"with {option('missing')}.",
    )
    labels = counts.index.tolist()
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
            return y, known[spelt]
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
