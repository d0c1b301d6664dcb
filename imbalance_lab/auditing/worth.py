"""What a model is worth: beside no model at all, and at other workloads."""

import numpy as np
import pandas as pd

from ..metrics.goals import Goal, MinCost
from ..metrics.ranking import Ranking
from ..metrics.rates import outcomes, rates
from ..metrics.truth import Truth
from .measures import OUTCOMES

WORKLOADS = [0.001, 0.002, 0.005, *np.arange(1, 101) / 100]


def per_thousand(figures: pd.DataFrame, truth: Truth, goal: Goal) -> pd.DataFrame:
    """Scale shares of the rows to 1,000, beside flagging nothing and everything."""
    names = ["flagged", *OUTCOMES]
    if isinstance(goal, MinCost):
        names.append("goal_value")
    table = figures.loc[names].copy()
    for rule, is_flagged in [("flag_nothing", False), ("flag_everything", True)]:
        counts = truth.counts(np.full(len(truth), is_flagged))
        table[rule] = pd.Series(rates(counts, goal) | outcomes(counts))
    return 1000 * table.rename(index={"goal_value": "cost"})


def workload_table(ranking: Ranking) -> pd.DataFrame:
    """Say what is caught by flagging each share of the rows, the highest first."""
    caught, passed = (np.append(0, b.weights[::-1].cumsum()) for b in ranking.bins())
    flagged = np.multiply(WORKLOADS, caught[-1] + passed[-1])
    found = np.interp(flagged, caught + passed, caught)
    return pd.DataFrame(
        {"recall": found / caught[-1], "precision": found / flagged},
        pd.Index(WORKLOADS, name="flagged"),
    )
