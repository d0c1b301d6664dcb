"""Find the costs of each row's mistakes, where a goal takes them from columns."""

from typing import Any

import numpy as np
import pandas as pd

from ..metrics.goals import Goal, price_name
from ..validation.amounts import Amounts, as_amounts
from ..validation.features import is_frame, to_pandas
from ..validation.labels import Mask, check_same_length
from ..validation.wording import option
from .cells import key
from .columns import as_numbers, find_column
from .giveaways import giveaway


def _amounts(price: Any, table: Any, rows: int) -> Amounts:
    if not isinstance(name := price_name(price), str):
        return np.full(rows, float(name))
    if isinstance(price, str):
        if not is_frame(table):
            raise ValueError(
                f"There is no table in which to find the costs {name!r}. Give a data "
                f"frame, or the column itself, as in MinCost(10, table[{name!r}])."
            )
        table = to_pandas(table)
        price = as_numbers(table[find_column(table, name, "cost")])
    amounts = as_amounts(price, f"The cost column {name!r}")
    check_same_length(**{"the table": rows, name: len(amounts)})
    return amounts


def row_costs(prices: Any, table: Any, rows: int) -> Amounts | None:
    """Return what a false alarm and a miss cost on each row, given `row_prices`."""
    if prices is None:
        return None
    return np.column_stack([_amounts(price, table, rows) for price in prices])


def check_known_beforehand(
    goal: Goal, costs: Amounts, positive: Mask, features: pd.DataFrame | None = None
) -> None:
    """Refuse costs that would carry the answer into the thresholds, such as a loss."""
    known = {key(name): name for name in ([] if features is None else features)}
    names = map(price_name, goal.row_prices or ())
    for name, column in zip(names, costs.T, strict=True):
        if not isinstance(name, str):
            continue
        if key(name) in known:
            if not np.array_equal(column, _amounts(name, features, len(column))):
                raise ValueError(
                    f"The costs are named {name!r}, but differ from that feature. "
                    "The model finds new rows' costs by name, so rename them."
                )
            continue
        if evidence := giveaway(pd.Series(column), positive):
            raise ValueError(
                f"The cost column {name!r} gives the target away: {evidence}. Each "
                "row's threshold depends on it, so it must be known before the "
                f"outcome. If it is, use it as a feature too, with {option('keep')}; "
                "if not, give its mean as the cost."
            )
