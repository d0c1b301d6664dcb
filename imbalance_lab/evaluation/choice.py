"""Which candidate to use: the best expected result, or the simpler on a near tie."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..metrics.confusion import Confusion, Priced
from ..metrics.goals import Goal, UnreachableGoal
from ..metrics.thresholds import counts_by_level
from .crossfit import Scored
from .plan import Split
from .tuning import HeldOut

# From about a quarter fewer rows flagged to a third more.
_NEARBY = np.exp(np.linspace(-0.3, 0.3, 41))
# A near tie, as a share of the result, times the root of the positives. With 150 of
# them, a remedy must gain 5% and a later model 1%.
_TIE_FOR_REMEDY, _TIE_FOR_MODEL = 0.6, 0.12


class Merit(NamedTuple):
    """How well a candidate serves a goal. More is better, field by field."""

    is_reachable: bool
    is_promised: bool
    value: float


def merit(held_out: HeldOut, goal: Goal) -> Merit:
    """Average the goal's value over thresholds near the best, which is noisy."""
    ranking = held_out.ranking
    try:
        point, missing = held_out.best(goal)
    except UnreachableGoal:
        return Merit(False, False, ranking.average_precision())
    counts = counts_by_level(ranking)
    flagged = np.minimum((point.tp + point.fp) * _NEARBY, counts.rows[0])
    tp = np.interp(flagged, counts.flagged, counts.tp)
    fp = flagged - tp
    nearby = Confusion(tp, fp, ranking.n_positive - tp, ranking.n_negative - fp)
    if isinstance(counts, Priced):
        cost = np.interp(flagged, counts.flagged, counts.cost)
        nearby = Priced(**vars(nearby), cost=cost)
    value = float(np.mean(goal.value(nearby)))
    return Merit(True, not missing, value if goal.higher_is_better else -value)


def choose(results: Iterable[Scored], splits: Sequence[Split], goal: Goal) -> Scored:
    """Choose among the candidates that ran, from these splits' scores alone."""
    ran = [scored for scored in results if not scored.failure]
    if len(ran) == 1:
        return ran[0]

    def after_handicap(scored: Scored) -> Merit:
        held_out = scored.held_out(*splits)
        found, candidate = merit(held_out, goal), scored.candidate
        tie = 0 if candidate.is_plain else _TIE_FOR_REMEDY
        tie += 0 if candidate.model == ran[0].candidate.model else _TIE_FOR_MODEL
        handicap = (
            abs(found.value) * tie / math.sqrt(held_out.truth.effective_positives)
        )
        return found._replace(value=found.value - handicap)

    return max(ran, key=after_handicap)
