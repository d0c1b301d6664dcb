"""What the whole procedure gives on unseen rows, with the choice made in each round."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special, stats

from ..metrics.confusion import Confusion
from ..metrics.goals import Goal
from ..metrics.intervals import average_precision_interval, roc_auc_interval
from ..validation.labels import Mask
from .crossfit import Scored
from .fitting import Scores
from .plan import Plan
from .summary import round_result

ROWS = ["roc_auc", "average_precision", "precision", "recall", "flagged", "goal_value"]
_TAILS = [0.025, 0.975]
_DRAWS = 4000

Ends = dict[str, Sequence[float]]


def rates(counts: Confusion, goal: Goal) -> dict[str, float]:
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "flagged": counts.flagged / counts.rows,
        "goal_value": goal.value(counts),
    }


def _ends_of_rates(counts: Confusion, goal: Goal, design_effect: float) -> Ends:
    """Draw the four shares from Jeffreys' posterior, which serves any goal."""
    weights = np.array(list(vars(counts).values())) / design_effect + 0.5
    drawn = np.random.default_rng(0).dirichlet(weights, _DRAWS).T * counts.rows
    seen = rates(counts, goal)
    return {
        name: [*np.quantile(values, _TAILS), seen[name]]
        for name, values in rates(Confusion(*drawn), goal).items()
    }


def pooled_ranks(by_round: Sequence[Scored], plan: Plan) -> tuple[Mask, Scores]:
    """Pool the test rows by rank, since the rounds may score on different scales."""
    tests = [s.held_out(test) for s, test in zip(by_round, plan.tests, strict=True)]
    ranks = [(stats.rankdata(test.scores) - 0.5) / len(test.scores) for test in tests]
    return np.concatenate([test.positive for test in tests]), np.concatenate(ranks)


def _ends_of_areas(
    by_round: Sequence[Scored], plan: Plan, design_effect: float
) -> Ends:
    pooled = pooled_ranks(by_round, plan)
    intervals = {
        "roc_auc": roc_auc_interval(*pooled),
        "average_precision": average_precision_interval(*pooled),
    }
    return {
        name: [middle + (end - middle) * design_effect**0.5 for end in ends]
        for name, (middle, *ends) in intervals.items()
    }


def _ends_of_next_period(rounds: pd.DataFrame) -> Ends:
    """Predict one more period from the spread of those that were tested."""
    count = rounds.count()
    reach = (
        special.stdtrit(count - 1, _TAILS[1]) * rounds.std() * (1 + 1 / count) ** 0.5
    )
    middle = rounds.mean()
    return {
        name: [middle[name] - reach[name], middle[name] + reach[name]] for name in ROWS
    }


def expected_table(
    by_round: Sequence[Scored], choice: Scored, own: Confusion | None, goal: Goal
) -> pd.DataFrame:
    """Average the rounds' choices, each on rows that had no say in it.

    The delivered model is one more draw of the procedure, with a candidate and a
    threshold of its own. So each interval spans the 95% interval of the rounds and
    that of the delivered model, whose counts on its tuning rows are `own`.
    """
    plan = choice.plan
    pairs = zip(by_round, plan.rounds, strict=True)
    rounds = pd.DataFrame([round_result(*pair, goal) for pair in pairs], columns=ROWS)
    estimate = rounds.mean(skipna=False)
    effect = choice.held_out(*plan.tests).design_effect
    found = [
        _ends_of_areas(by_round, plan, effect),
        _ends_of_areas([choice] * len(by_round), plan, effect),
    ]
    if rounds["recall"].notna().all():
        estimate["precision"] = rounds["precision"].mean()
        tested = plan.round_of_row >= 0
        rows = np.bincount(plan.round_of_row[tested])
        positives = np.bincount(plan.round_of_row[tested], choice.positive[tested])
        tp, flagged = rounds["recall"] @ positives, rounds["flagged"] @ rows
        fp, fn = flagged - tp, positives.sum() - tp
        pooled = Confusion(tp, fp, fn, rows.sum() - flagged - fn)
        found += [_ends_of_rates(c, goal, effect) for c in (pooled, own) if c]
    if plan.is_forward:
        found.append(_ends_of_next_period(rounds))
    ends = pd.concat(map(pd.DataFrame, found)).reindex(columns=ROWS)
    # No goal's value can pass those of being always right and always wrong.
    negatives, positives = np.bincount(choice.positive)
    extremes = [
        Confusion(positives, 0, 0, negatives),
        Confusion(0, negatives, positives, 0),
    ]
    limits = pd.DataFrame([[0.0] * len(ROWS), [1.0] * len(ROWS)], columns=ROWS)
    limits["goal_value"] = list(map(goal.value, extremes))
    ends = ends.clip(limits.min(), axis=1).clip(upper=limits.max(), axis=1)
    ends = pd.concat([ends, estimate.to_frame().T])
    table = pd.DataFrame({"estimate": estimate, "low": ends.min(), "high": ends.max()})
    return table[estimate.notna()].reindex(ROWS)
