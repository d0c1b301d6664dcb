"""Check scores and pair them with their labels."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .labels import Mask, as_vector, check_same_length, positive_rows


def as_scores(y_score: ArrayLike) -> NDArray[Any]:
    """Return finite numbers. Integers stay integers, so large ones stay distinct."""
    scores = np.asarray(as_vector(y_score, "y_score"))
    if scores.dtype.kind == "O" and not any(isinstance(s, str) for s in scores):
        scores = np.where(pd.isna(scores), np.nan, scores).astype(np.float64)
    if scores.dtype.kind not in "biuf":
        raise ValueError(
            f"y_score must hold numbers, but starts with {scores[:3].tolist()}. "
            "Pass the output of predict_proba or decision_function."
        )
    if scores.dtype.kind == "f" and not np.isfinite(scores).all():
        bad = np.flatnonzero(~np.isfinite(scores))
        raise ValueError(
            f"y_score is NaN or infinite in {len(bad):,} of its rows, first at "
            f"position {bad[0]}. Those cannot be ranked: drop them or score them."
        )
    # NumPy's vectorised sort covers 32 and 64 bits on every common processor.
    return scores.astype(np.float32) if scores.itemsize < 4 else scores


def labelled_scores(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable | None
) -> tuple[Mask, NDArray[Any]]:
    """Return which rows are positive, and every row's score."""
    positive, scores = positive_rows(y_true, pos_label), as_scores(y_score)
    check_same_length(y_true=len(positive), y_score=len(scores))
    return positive, scores
