"""Made-up inputs of any size."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def scored_rows(rows: int, share: float = 0.01) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return 0/1 labels and distinct probabilities with an AUC near 0.76."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < share).astype(np.int64)
    return y, 1 / (1 + np.exp(2 - y - rng.normal(size=rows)))


def mixed_table(rows: int, is_curved: bool = False) -> pd.DataFrame:
    """Return 20 number columns, 10 of 2 to 11 categories, and a target `y` at 5%.

    Logistic regression is the right model for it, unless it `is_curved`.
    """
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 20)).round(4)).add_prefix("x")
    for place in range(10):
        table[f"c{place}"] = rng.choice(list("abcdefghijk"[: place + 2]), rows)
    risk = (
        table["x0"] + 0.7 * table["x1"] + (table["c1"] == "a") + rng.normal(size=rows)
    )
    if is_curved:
        risk += table["x4"] * table["x5"]
    table.loc[rng.random(rows) < 0.05, "x3"] = np.nan
    return table.assign(y=np.where(risk > risk.quantile(0.95), "yes", "no"))
