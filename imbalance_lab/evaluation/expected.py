"""What the whole procedure gives on unseen rows, with the choice made in each round."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special, stats

from ..metrics.confusion import Confusion
from ..metrics.goals import Goal
from ..metrics.intervals import average_precision_interval, roc_auc_interval
from ..metrics.ranking import Ranking
from ..metrics.thresholds import flag
from ..validation.labels import Mask
from .crossfit import Scored
from .delivery import Delivery
from .fitting import Scores
from .learning_curve import by_fit, next_step, tested_and_smaller
from .plan import Plan
from .summary import round_result

ROWS = ["roc_auc", "average_precision", "precision", "recall", "flagged", "goal_value"]
# Wider than 95%, since these intervals see the luck of testing but not of training.
_CONFIDENCE = 0.98
_TAILS = [(1 - _CONFIDENCE) / 2, (1 + _CONFIDENCE) / 2]
_DRAWS = 4000

Ends = dict[str, Sequence[float]]


def rates(counts: Confusion, goal: Goal) -> dict[str, float]:
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "flagged": counts.flagged / counts.rows,
        "goal_value": goal.value(counts),
    }


def ends_of_rates(counts: Confusion, goal: Goal, design_effect: float) -> Ends:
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
        "roc_auc": roc_auc_interval(*pooled, confidence=_CONFIDENCE),
        "average_precision": average_precision_interval(
            *pooled, confidence=_CONFIDENCE
        ),
    }
    return {
        name: [middle + (end - middle) * design_effect**0.5 for end in ends]
        for name, (middle, *ends) in intervals.items()
    }


def _ends_of_next_period(values: pd.Series) -> list[float]:
    """Predict one more period: like the others, or further along their trend."""
    values = values.dropna()
    if (count := len(values)) < 2:
        return [np.nan] * 4
    reach = special.stdtrit(count - 1, 0.975) * np.sqrt(1 + 1 / count)
    trend = np.polynomial.Polynomial.fit(values.index, values, 1)
    off_trend = np.sqrt(np.sum((values - trend(values.index)) ** 2) / max(1, count - 2))
    return [
        middle + side * reach * spread
        for middle, spread in [
            (values.mean(), values.std()),
            (trend(values.index[-1] + 1), off_trend),
        ]
        for side in (-1, 1)
    ]


def _gain_from_every_row(choice: Scored, goal: Goal, threshold: float) -> pd.Series:
    """Estimate how the delivered model will differ from those of the folds."""

    def measure(positive: Mask, scores: Scores) -> list[float]:
        ranking = Ranking.of(positive, scores)
        counts = Confusion.of(positive, flag(scores, threshold, goal.budget))
        return [ranking.roc_auc(), ranking.average_precision(), *vars(counts).values()]

    tested, smaller = (
        pd.Series([auc, ap, *rates(Confusion(*counts), goal).values()], ROWS)
        for auc, ap, *counts in tested_and_smaller(by_fit(choice, measure))
    )
    return pd.Series(next_step(tested, smaller, len(choice.plan.rounds))).fillna(0)


def _pooled_counts(rounds: pd.DataFrame, choice: Scored) -> Confusion:
    tested = choice.plan.round_of_row >= 0
    rows, positives = (
        np.bincount(choice.plan.round_of_row[tested], weights)
        for weights in (None, choice.positive[tested])
    )
    tp, flagged = rounds["recall"] @ positives, rounds["flagged"] @ rows
    fn = positives.sum() - tp
    return Confusion(tp, flagged - tp, fn, rows.sum() - flagged - fn)


def _possible(ends: pd.DataFrame, positive: Mask, goal: Goal) -> pd.DataFrame:
    """Keep within what being always right, and always wrong, would give."""
    negatives, positives = np.bincount(positive)
    extremes = (
        Confusion(positives, 0, 0, negatives),
        Confusion(0, negatives, positives, 0),
    )
    limits = pd.DataFrame([[0.0] * len(ROWS), [1.0] * len(ROWS)], columns=ROWS)
    limits["goal_value"] = list(map(goal.value, extremes))
    return ends.clip(limits.min(), axis=1).clip(upper=limits.max(), axis=1)


def expected_table(
    by_round: Sequence[Scored], choice: Scored, delivery: Delivery | None, goal: Goal
) -> pd.DataFrame:
    """Average the rounds' choices, each on rows that had no say in it.

    The delivered model is one more draw of the procedure, with a candidate and a
    threshold of its own, and more training rows. So each interval spans the
    interval of the rounds, that of the delivered candidate, and where the extra rows
    would move those. In time order it spans that of one more period instead.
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
    if delivery and rounds["recall"].notna().all():
        estimate["precision"] = rounds["precision"].mean()
        counts = _pooled_counts(rounds, choice), delivery.counts
        found += [ends_of_rates(each, goal, effect) for each in counts]
    else:
        estimate[ROWS[2:]] = np.nan
    ends = pd.concat(map(pd.DataFrame, found)).reindex(columns=ROWS)
    if plan.is_forward:
        further = rounds.apply(_ends_of_next_period)
    else:
        threshold = delivery.model.threshold if delivery else np.inf
        further = ends + _gain_from_every_row(choice, goal, threshold)
    ends = _possible(pd.concat([ends, further]), choice.positive, goal)
    ends = pd.concat([ends, estimate.to_frame().T])
    table = pd.DataFrame({"estimate": estimate, "low": ends.min(), "high": ends.max()})
    return table[estimate.notna()].reindex(ROWS)
