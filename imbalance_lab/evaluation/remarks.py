"""What a reader must know besides the figures, a sentence or two for each matter."""

import math

import numpy as np

from ..auditing import probabilities
from ..metrics.goals import Goal, UnreachableGoal
from ..metrics.margins import constraint_of
from ..validation.wording import counted, option, percent
from .crossfit import Scored
from .thinning import ThinnedStep
from .trial import Trial

_MOVED = 1.5  # times the share of positives


def doubt_about_probabilities(choice: Scored) -> str:
    """Say why the scores cannot be read as probabilities, or nothing if they can."""
    if not hasattr(choice.candidate.pipeline, "predict_proba"):
        return "The scores are not probabilities: this model gives none."
    test = choice.held_out(*choice.plan.tests)
    return probabilities.doubt_about_probabilities(test.truth, test.scores)


def unpromised_constraint(choice: Scored, goal: Goal) -> str:
    """Say so if the constraint cannot be made to hold nine times in ten."""
    if not (constraint := constraint_of(goal)):
        return ""
    try:
        missing = choice.held_out(*choice.plan.final).best(goal).missing
    except UnreachableGoal:
        return ""
    if not missing:
        return ""
    rate, minimum = constraint
    need = "more positives than you could collect"
    if math.isfinite(missing):
        need = "about " + counted(int(missing), "more positive")
    return (
        f"A {rate} of {minimum:g} cannot be promised for new rows: to hold nine "
        f"times in ten it needs {need}. The threshold is the safest that these rows "
        "offer."
    )


def thinned(scored: Scored) -> str:
    """Say how much of the table a model was trained on, unless all."""
    pipeline = scored.candidate.pipeline
    if scored.failure or not isinstance(pipeline[-1], ThinnedStep):
        return ""
    negatives, positives = pipeline[-1].kept
    if negatives == positives == 1:
        return ""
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


def moving_prevalence(trial: Trial) -> str:
    """Say so if the share of positives clearly differs between the tested periods."""
    truth, periods = trial.truth, trial.round_of_row
    shares = np.bincount(periods, truth.each * truth.positive) / np.bincount(
        periods, truth.each
    )
    ends = [shares.argmin(), shares.argmax()]
    by_chance = 3 * np.sqrt(np.sum(1 / np.bincount(periods, truth.positive)[ends]))
    if np.log(shares.max() / shares.min()) < max(np.log(_MOVED), by_chance):
        return ""
    return (
        f"The share of positives changed from period to period: "
        f"{', '.join(map(percent, shares))}. If it moves on, new rows can fall outside "
        "these ranges."
    )
