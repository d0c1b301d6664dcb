"""ROC points, and their exact average over folds."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .thresholds import threshold_table


def roc_points(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Return the ROC curve: ``threshold``, ``fpr`` and ``tpr``, from (0, 0) to (1, 1).

    Examples
    --------
    >>> lab.roc_points([0, 1], [0.2, 0.7])
       threshold  fpr  tpr
    0        inf  0.0  0.0
    1        0.7  0.0  1.0
    2        0.2  1.0  1.0
    """
    table = threshold_table(
        y_true, y_score, sample_weight=sample_weight, pos_label=pos_label
    )
    columns = {
        "threshold": np.append(np.inf, table["threshold"]),
        "fpr": np.append(0, table["fpr"]),
        "tpr": np.append(0, table["recall"]),
    }
    return pd.DataFrame(columns, copy=False)


def _heights(curve: pd.DataFrame, grid: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the curve's height on arriving at, then on leaving, each grid point."""
    fpr, tpr = curve["fpr"].to_numpy(), curve["tpr"].to_numpy()
    first, last = fpr.searchsorted(grid), fpr.searchsorted(grid, "right") - 1
    arriving, leaving = tpr[first], tpr[last]
    between = first > last
    left, right = last[between], first[between]
    slope = (tpr[right] - tpr[left]) / (fpr[right] - fpr[left])
    arriving[between] = leaving[between] = tpr[left] + slope * (
        grid[between] - fpr[left]
    )
    return np.column_stack([arriving, leaving]).ravel()


def mean_roc_curve(
    folds: Iterable[tuple[ArrayLike, ArrayLike]], *, pos_label: Hashable | None = None
) -> pd.DataFrame:
    """Average the folds' ROC curves at every corner that any of them has.

    Vertical steps are kept, so the area under the result is exactly the mean of
    the fold AUCs, which a fixed grid cannot promise.

    Parameters
    ----------
    folds
        A ``(y_true, y_score)`` pair for each fold.

    Returns
    -------
    pandas.DataFrame
        ``fpr``, the mean ``tpr``, and the ``lowest`` and ``highest`` of the folds.

    Examples
    --------
    >>> mean = lab.mean_roc_curve([([0, 1], [1, 2]), ([0, 1], [1, 1])])
    >>> float(np.trapezoid(mean["tpr"], mean["fpr"]))
    0.75
    """
    curves = [roc_points(*fold, pos_label=pos_label) for fold in folds]
    if not curves:
        raise ValueError("folds is empty; give a (y_true, y_score) pair per fold.")
    grid = np.unique(np.concatenate([curve["fpr"] for curve in curves]))
    heights = np.array([_heights(curve, grid) for curve in curves])
    return pd.DataFrame(
        {
            "fpr": np.repeat(grid, 2),
            "tpr": heights.mean(axis=0),
            "lowest": heights.min(axis=0),
            "highest": heights.max(axis=0),
        }
    )
