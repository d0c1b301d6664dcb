"""Settle a table's target column: its two classes, and whether they are enough."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from ..validation.labels import check_two_classes, rare_positive, scarcest_class
from . import roles
from .cells import CellReader, as_word, key

# Five folds, less one to test and one to tune, leave the six rows that SMOTE needs.
FEWEST_ROWS = 10


def two_classes(column: pd.Series, positive: object) -> tuple[pd.Series, Hashable]:
    """Return labels in one spelling each, and the positive one."""
    known = roles.spellings(column)
    if column.dtype.kind == "f" and (column % 1 == 0).all():
        known = {name: int(value) for name, value in known.items()}
    elif column.dtype.kind not in "biu":
        known = {name: as_word(value) for name, value in known.items()}
    y = column.astype(object).map({v: known[key(v)] for v in column.unique()})
    counts = y.value_counts()
    listed = ", ".join(
        f"{label!r} ({count:,})" for label, count in counts.head(6).items()
    )
    check_two_classes(
        counts.index.tolist(),
        f"Column {column.name!r}",
        f"Of its {len(counts):,} classes, the rarest is on "
        f"{roles.place_of(y == counts.index[-1])}. Mend or merge them, or mark one as "
        "a gap with --missing.",
    )
    if positive is not None and key(positive) not in known:
        # It may be spelt as in the file: "1.0" or "30 days".
        positive = (
            CellReader(None, None, ()).cell(key(positive).partition(" ")[0])
            if y.dtype.kind in "if"
            else positive
        )
    if positive is not None and key(positive) not in known:
        raise ValueError(f"--positive {positive!r} is not among the classes: {listed}.")
    if positive is None and counts.nunique() == 1 and set(known) != {"0", "1"}:
        raise ValueError(f"Neither class is rarer: {listed}. Name one with --positive.")
    return y, rare_positive(y, None if positive is None else known[key(positive)])[0]


def check_enough(y: pd.Series, units: Any = None) -> None:
    """Refuse a class with too few rows that could be dealt into different folds."""
    rarest, have = scarcest_class(y, units)
    if have < FEWEST_ROWS:
        kind = (
            "rows"
            if have == (y == rarest).sum()
            else "separate groups or distinct rows"
        )
        raise ValueError(
            f"Too few positives or negatives: {rarest!r} has {have} {kind}. At least "
            f"{FEWEST_ROWS} would do, and 50 give a clearer answer."
        )
