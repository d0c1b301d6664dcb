"""Check scores and pair them with their labels."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .amounts import Amounts, as_weights
from .labels import Mask, as_vector, check_same_length, positive_rows


def _as_floats(exact: NDArray[Any], name: str) -> NDArray[np.float64]:
    """Convert Python's numbers, unless that would make different ones equal."""
    try:
        floats = exact.astype(np.float64)
    except OverflowError:
        floats = None
    if floats is None or len(np.unique(floats)) < len(set(exact[~np.isnan(floats)])):
        raise ValueError(
            f"{name} holds numbers that are too large or too close for 64 bits to "
            "tell apart. Subtract the smallest from each, or pass their ranks."
        )
    return floats


def as_scores(y_score: ArrayLike, name: str = "y_score") -> NDArray[Any]:
    """Return finite numbers. Integers stay integers, so large ones stay distinct."""
    scores = np.asarray(as_vector(y_score, name))
    if scores.dtype.kind == "O" and not any(isinstance(s, str) for s in scores):
        scores = _as_floats(np.where(pd.isna(scores), np.nan, scores), name)
    elif (
        isinstance(y_score, list | tuple)
        and scores.dtype.kind == "f"
        and (np.abs(scores) >= 2**53).any()  # NumPy may have rounded integers
    ):
        _as_floats(np.array(y_score, dtype=object).ravel(), name)
    if scores.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must hold numbers, but starts with {scores[:3].tolist()}. "
            "Pass the output of predict_proba or decision_function."
        )
    if scores.dtype.kind == "f" and not np.isfinite(scores).all():
        bad = np.flatnonzero(~np.isfinite(scores))
        raise ValueError(
            f"{name} is NaN or infinite in {len(bad):,} of its rows, first at "
            f"position {bad[0]}. Those cannot be ranked: drop them or score them."
        )
    # NumPy's vectorised sort covers 32 and 64 bits on every common processor.
    wanted = np.float32 if scores.itemsize < 4 else scores.dtype.newbyteorder("=")
    return scores.astype(wanted, copy=False)


def are_probabilities(scores: NDArray[Any]) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def check_probabilities(scores: NDArray[Any]) -> NDArray[np.float64]:
    """Return checked scores as floats, refusing any outside 0 to 1."""
    if not are_probabilities(scores):
        raise ValueError(
            f"y_score must hold probabilities, but runs from {scores.min():g} to "
            f"{scores.max():g}. Pass the output of predict_proba."
        )
    return scores.astype(np.float64, copy=False)


def labelled_scores(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Hashable | None,
    name: str = "y_score",
) -> tuple[Mask, NDArray[Any]]:
    """Return which rows are positive, and every row's score."""
    positive, scores = positive_rows(y_true, pos_label), as_scores(y_score, name)
    check_same_length(y_true=len(positive), **{name: len(scores)})
    return positive, scores


def weighted_scores(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Hashable | None,
    sample_weight: ArrayLike | None,
) -> tuple[Mask, NDArray[Any], Amounts | None]:
    """Return `labelled_scores` and any weights, without the rows that weigh nothing."""
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    if sample_weight is None:
        return positive, scores, None
    weights = as_weights(sample_weight, positive)
    rows = slice(None) if weights.all() else weights > 0
    return positive[rows], scores[rows], weights[rows]
