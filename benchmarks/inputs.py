"""Labels and scores of many shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def scored_rows(rows: int, share: float = 0.01) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return 0/1 labels and distinct probabilities with an AUC near 0.76."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < share).astype(np.int64)
    return y, 1 / (1 + np.exp(2 - y - rng.normal(size=rows)))
