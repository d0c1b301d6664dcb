"""`Trial`: what the whole procedure did on the rows that it tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..metrics.goals import Goal, UnreachableGoal
from ..metrics.rates import outcomes, rates
from ..metrics.truth import Truth
from ..tables.dataset import Ids
from ..validation.labels import Mask
from .crossfit import Scored
from .fitting import Scores
from .plan import Plan
from .summary import round_threshold


def pooled_ranks(by_round: Sequence[Scored], plan: Plan) -> Scores:
    """Rank each round's test rows, since the rounds may score on different scales."""
    ranks = np.empty(len(plan.fold_of_row))
    for scored, split in zip(by_round, plan.tests, strict=True):
        test = scored.held_out(split)
        places = pd.Series(test.scores).rank().to_numpy()
        ranks[test.rows] = (places - 0.5) / len(places)
    return ranks[plan.round_of_row >= 0]


def measures(truth: Truth, scores: Scores, flags: Mask, goal: Goal) -> dict[str, float]:
    ranking, counts = truth.ranking(scores), truth.counts(flags)
    areas = {
        "roc_auc": ranking.roc_auc(),
        "average_precision": ranking.average_precision(),
    }
    return areas | rates(counts, goal) | outcomes(counts)


@dataclass(frozen=True, eq=False)
class Trial:
    """The tested rows. Each round chose its candidate and threshold without its own."""

    rows: Mask  # which of the table's rows these are
    truth: Truth
    round_of_row: Ids
    ranks: Scores
    flags: Mask
    is_reachable: bool  # if not, some round flagged nothing for lack of a threshold

    @classmethod
    def of(cls, by_round: Sequence[Scored], plan: Plan, goal: Goal) -> "Trial":
        rows = plan.round_of_row >= 0
        flags, is_reachable = np.zeros(len(rows), dtype=bool), True
        for scored, each in zip(by_round, plan.rounds, strict=True):
            try:
                threshold = round_threshold(scored, each, goal)
            except UnreachableGoal:
                is_reachable = False
                continue
            test = scored.held_out(each.test)
            flags[test.rows] = test.truth.flags(test.scores, threshold, goal.budget)
        truth, ranks = by_round[0].truth.take(rows), pooled_ranks(by_round, plan)
        rounds = plan.round_of_row[rows]
        return cls(rows, truth, rounds, ranks, flags[rows], is_reachable)

    def by_round(self, goal: Goal) -> pd.DataFrame:
        members = (self.round_of_row == k for k in range(self.round_of_row.max() + 1))
        return pd.DataFrame(
            measures(self.truth.take(rows), self.ranks[rows], self.flags[rows], goal)
            for rows in members
        )
