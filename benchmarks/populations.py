"""Tables so large that the rows left after a sample show the truth about its model."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from .public_tables import TABLES, chess_draws

NEGATIVES_EACH = 9
_NEW_POSITIVES = 2500


def _clusters() -> pd.DataFrame:
    X, y = make_classification(
        100_000, 10, n_informative=6, weights=[0.9], flip_y=0.01, random_state=11
    )
    return pd.DataFrame(X).assign(y=y)


def _curved() -> pd.DataFrame:
    rng = np.random.default_rng(12)
    X = rng.normal(size=(100_000, 8))
    risk = X[:, 0] + 0.8 * X[:, 1] * X[:, 2] + 0.4 * X[:, 3] ** 2
    return pd.DataFrame(X).assign(y=risk + rng.logistic(size=len(X)) * 0.7 > 2.7)


POPULATIONS = {
    "bank": TABLES["bank"],
    "credit": TABLES["credit"],
    "chess": chess_draws,
    "clusters": _clusters,
    "curved": _curved,
}


@cache
def _arrays(name: str) -> tuple[Any, Any]:
    table = POPULATIONS[name]()
    X = pd.get_dummies(table.drop(columns="y"), drop_first=True)
    return X.to_numpy(float), table["y"].to_numpy(int)


def sample(name: str, positives: int, seed: int) -> list[tuple[Any, Any]]:
    """Return a sample and new rows that it does not share, both 10% positive."""
    (X, y), rng = _arrays(name), np.random.default_rng([positives, seed])
    rare, common = (rng.permutation(np.flatnonzero(y == label)) for label in (1, 0))
    last = min(
        positives + max(_NEW_POSITIVES, 12 * positives),
        len(rare),
        len(common) // NEGATIVES_EACH,
    )
    parts = [
        rng.permutation(
            np.r_[rare[a:b], common[a * NEGATIVES_EACH : b * NEGATIVES_EACH]]
        )
        for a, b in [(0, positives), (positives, last)]
    ]
    return [(X[rows], y[rows]) for rows in parts]
