"""What the whole procedure gives on unseen rows, with the choice made in each round."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..auditing.measures import HEADLINE, OUTCOMES
from ..metrics.confusion import Confusion, Priced
from ..metrics.goals import Goal
from ..metrics.intervals import area_intervals
from ..metrics.rates import drawn_counts, outcomes, rates
from ..metrics.truth import Truth
from ..validation.labels import Mask
from .crossfit import Scored
from .delivery import Delivery
from .fitting import Scores
from .learning_curve import by_fit, next_step, tested_and_smaller
from .trial import Trial, pooled_ranks

_ROWS = [*HEADLINE, *OUTCOMES]
# Wider than 95%, since these intervals see the variation of testing, not training.
_TAIL = 0.99

Ends = dict[str, Sequence[float]]


def shares(counts: Confusion, goal: Goal) -> dict[str, Any]:
    return rates(counts, goal) | outcomes(counts)


def ends_of_rates(truth: Truth, flags: Mask, goal: Goal, design_effect: float) -> Ends:
    """Return each rate's two ends, and then its value."""
    seen = shares(truth.counts(flags), goal)
    drawn = shares(drawn_counts(truth, flags, design_effect), goal)
    return {
        name: [*np.quantile(values, [1 - _TAIL, _TAIL]), seen[name]]
        for name, values in drawn.items()
    }


def _ends_of_areas(truth: Truth, ranks: Scores, design_effect: float) -> Ends:
    intervals = area_intervals(truth.ranking(ranks), _TAIL, design_effect)
    return {name: ends for name, (_, *ends) in intervals.items()}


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

    def measure(truth: Truth, scores: Scores) -> list[float]:
        ranking = truth.ranking(scores)
        counts = truth.counts(truth.flags(scores, threshold, goal.budget))
        return [ranking.roc_auc(), ranking.average_precision(), *vars(counts).values()]

    kind = Priced if goal.row_prices else Confusion
    tested, smaller = (
        pd.Series([auc, ap, *shares(kind(*counts), goal).values()], _ROWS)
        for auc, ap, *counts in tested_and_smaller(by_fit(choice, measure))
    )
    return pd.Series(next_step(tested, smaller, len(choice.plan.rounds))).fillna(0)


def _possible(ends: pd.DataFrame, truth: Truth, goal: Goal) -> pd.DataFrame:
    """Keep within any budget, and between being always right and always wrong."""
    extremes = truth.counts(truth.positive), truth.counts(~truth.positive)
    limits = pd.DataFrame([[0.0] * len(_ROWS), [1.0] * len(_ROWS)], columns=_ROWS)
    limits["goal_value"] = list(map(goal.value, extremes))
    limits.loc[1, ["flagged", "caught", "false_alarms"]] = goal.budget or 1
    return ends.clip(limits.min(), axis=1).clip(upper=limits.max(), axis=1)


def expected_table(
    trial: Trial, choice: Scored, delivery: Delivery | None, goal: Goal
) -> pd.DataFrame:
    """Average the rounds' choices, each on rows that had no say in it.

    The delivered model is one more draw of the procedure, with a candidate and a
    threshold of its own, and more training rows. So each interval spans the
    interval of the rounds, that of the delivered candidate, and where the extra rows
    would move those. In time order it spans that of one more period instead.
    """
    plan, rounds = choice.plan, trial.by_round(goal)
    estimate = rounds.mean(skipna=False)
    effect = choice.held_out(*plan.tests).design_effect
    found = [
        _ends_of_areas(trial.truth, ranks, effect)
        for ranks in (trial.ranks, pooled_ranks([choice] * len(rounds), plan))
    ]
    if delivery and trial.is_reachable:
        found += [
            ends_of_rates(trial.truth, trial.flags, goal, effect),
            ends_of_rates(delivery.tuning.truth, delivery.flags, goal, effect),
        ]
        estimate["precision"] = rounds["precision"].mean()
    else:
        estimate[_ROWS[2:]] = np.nan
    ends = pd.concat(map(pd.DataFrame, found)).reindex(columns=_ROWS)
    if plan.is_forward:
        further = rounds.apply(_ends_of_next_period)
    else:
        threshold = delivery.model.threshold if delivery else np.inf
        further = ends + _gain_from_every_row(choice, goal, threshold)
    ends = _possible(pd.concat([ends, further]), choice.truth, goal)
    ends = pd.concat([ends, estimate.to_frame().T])
    table = pd.DataFrame({"estimate": estimate, "low": ends.min(), "high": ends.max()})
    return table[estimate.notna()].reindex(_ROWS)
