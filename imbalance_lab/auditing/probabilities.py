"""Say whether scores can be read as probabilities."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..metrics.calibration import reliability_table
from ..metrics.truth import Truth
from ..validation.scores import are_probabilities

_GROUPS = 5
_MOST_MISPLACED = 0.2
FEWEST_POSITIVES = 50


def misplaced_share(truth: Truth, scores: NDArray[Any]) -> float:
    """Say how far scores are from probabilities, as a share of the positives.

    The rows go into groups by score that each promise as many positives. The
    distance is the sum of the gaps between what is promised and what is there.
    """
    values, place = np.unique(scores, return_inverse=True)
    promised = values * np.bincount(place, truth.weights)
    share_below = (promised.cumsum() - promised) / (promised.sum() or 1)
    group = (share_below * _GROUPS).astype(np.intp)[place]
    gaps = np.bincount(group, (scores - truth.positive) * truth.each)
    return float(np.abs(gaps).sum() / (truth.each @ truth.positive))


def doubt_about_probabilities(truth: Truth, scores: NDArray[Any]) -> str:
    """Say why the scores cannot be read as probabilities, or nothing if they can."""
    if not are_probabilities(scores):
        return "The scores are not probabilities: they do not stay between 0 and 1."
    error, positives = misplaced_share(truth, scores), truth.positive.sum()
    if error <= _MOST_MISPLACED and positives >= FEWEST_POSITIVES:
        return ""
    by_chance = math.sqrt(_GROUPS / positives)
    if error <= max(_MOST_MISPLACED, 1.5 * by_chance):
        return (
            "Do not read the scores as probabilities: there are too few positives to "
            "show that they are."
        )
    return (
        "The scores are not probabilities: read that way, they miscount the positives "
        f"by {error:.0%}."
    )


def calibration_table(truth: Truth, scores: NDArray[Any]) -> pd.DataFrame | None:
    if not are_probabilities(scores):
        return None
    return reliability_table(truth.positive, scores, sample_weight=truth.weights)
