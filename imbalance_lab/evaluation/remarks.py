"""What a reader must know besides the figures, a sentence or two for each matter."""

import math

import numpy as np

from ..metrics.goals import Goal, UnreachableGoal
from ..validation.labels import Mask
from ..validation.wording import counted, option
from .crossfit import Scored
from .fitting import Scores
from .margins import floor_of
from .thinning import ThinnedStep

_GROUPS = 5
_MOST_MISPLACED = 0.2
_FEWEST_POSITIVES = 50


def misplaced_share(positive: Mask, scores: Scores) -> float:
    """Say how far scores are from probabilities, as a share of the positives.

    The rows go into groups by score that each promise as many positives. The
    distance is the sum of the gaps between what is promised and what is there.
    """
    values, place = np.unique(scores, return_inverse=True)
    promised = values * np.bincount(place)
    share_below = (promised.cumsum() - promised) / (promised.sum() or 1)
    group = (share_below * _GROUPS).astype(np.intp)[place]
    return float(np.abs(np.bincount(group, scores - positive)).sum() / positive.sum())


def doubt_about_probabilities(choice: Scored) -> str:
    """Say why the scores cannot be read as probabilities, or nothing if they can."""
    if not hasattr(choice.candidate.pipeline, "predict_proba"):
        return "The scores are not probabilities: this model gives none."
    test = choice.held_out(*choice.plan.tests)
    error, positives = misplaced_share(test.positive, test.scores), test.positive.sum()
    if error <= _MOST_MISPLACED and positives >= _FEWEST_POSITIVES:
        return ""
    by_chance = math.sqrt(_GROUPS / positives)
    if error <= max(_MOST_MISPLACED, 1.5 * by_chance):
        return (
            "Do not read the scores as probabilities: there are too few positives to "
            "show that they are."
        )
    return (
        "The scores are not probabilities: on held-out rows, the counts that they "
        f"promise are off by {error:.0%} of the positives."
    )


def unpromised_floor(choice: Scored, goal: Goal) -> str:
    """Say so if the floor cannot be made to hold nine times in ten."""
    if not (floor := floor_of(goal)):
        return ""
    try:
        missing = choice.held_out(*choice.plan.final).best(goal).missing
    except UnreachableGoal:
        return ""
    if not missing:
        return ""
    need = "more positives than you could collect"
    if math.isfinite(missing):
        need = "about " + counted(int(missing), "more positive")
    return (
        f"A {floor[0]} of {floor[1]:g} cannot be promised for new rows: to hold nine "
        f"times in ten it needs {need}. The threshold is the safest that these rows "
        "offer."
    )


def thinned(scored: Scored) -> str:
    """Say how much of the table a model was trained on, unless all."""
    pipeline = scored.candidate.pipeline
    if scored.failure or not isinstance(pipeline[-1], ThinnedStep):
        return ""
    negatives, positives = pipeline[-1].kept
    of_positives = "all" if positives == 1 else f"{positives:.0%}"
    return (
        f"To save time, {scored.candidate.model} is trained on {negatives:.0%} of the "
        f"negatives and {of_positives} of the positives; every row is still tested."
    )


def shuffled_drift(evidence: str) -> str:
    return (
        f"The folds ignore order, but the rows drift: {evidence}. If that order is "
        f"time, these figures may be too good; test on later rows with "
        f"{option('time')}."
    )
