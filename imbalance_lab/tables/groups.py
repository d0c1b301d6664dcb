"""Find the subjects, such as patients, whose rows must stay together."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from . import roles


def repeating_identifier(table: pd.DataFrame, found: Mapping[str, str]) -> str | None:
    """Name the coarsest identifier that different rows share."""
    identifiers = [name for name, role in found.items() if role == roles.IDENTIFIER]
    rows = table.drop_duplicates() if identifiers else table
    counts = {name: rows[name].nunique() for name in identifiers}
    # A few repeats among many names are namesakes.
    shared = [name for name in counts if counts[name] < 0.98 * rows[name].count()]
    coarsest = min(shared, key=counts.__getitem__, default=None)
    for name in shared:
        if (
            name != coarsest
            and rows.groupby(name, sort=False)[str(coarsest)].nunique().max() > 1
        ):
            raise ValueError(
                f"Both {coarsest!r} and {name!r} repeat, and they cut across each "
                "other. Name the one that will be new in real use with --group."
            )
    return coarsest


def group_numbers(column: pd.Series) -> pd.Series:
    codes = pd.factorize(roles.as_categories(column, roles.spellings(column)))[0]
    # A row with no subject is a group of its own.
    alone = -1 - np.arange(len(codes))
    return pd.Series(np.where(codes < 0, alone, codes), column.index, name=column.name)
