"""Every measure of an audit, with its 95% interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..metrics.confusion import NOTHING_FLAGGED, Confusion
from ..metrics.goals import Goal, MinCost
from ..metrics.intervals import Interval, area_intervals
from ..metrics.rates import drawn_counts, outcomes, rates
from ..validation.scores import are_probabilities
from .decisions import Decisions

TAIL = 0.975
HEADLINE = [
    "roc_auc",
    "average_precision",
    "precision",
    "recall",
    "flagged",
    "goal_value",
]
OUTCOMES = ["caught", "missed", "false_alarms"]
_OF_PROBABILITIES = ["brier", "log_loss", "observed_over_expected"]
_MORE = ["prevalence", "specificity", "f1", "mcc", "balanced_accuracy", "lift"]
METRICS = [*HEADLINE, *_MORE, "net_benefit", *_OF_PROBABILITIES, "tp", "fp", "fn", "tn"]


def _mean_loss(rows: Decisions, losses: Any, worst: float) -> Interval:
    """Bound a mean of skewed losses by gammas, as Fay and Feuer (1997) bound a rate.

    The upper end allows for one more row with the `worst` loss.
    """
    weights = rows.truth.each
    mean, total = float(weights @ losses / weights.sum()), weights.sum()
    spread = weights * (losses - mean) / total
    variance = float(spread @ spread) * rows.design_effect
    extra = float(worst * weights.max() / total)

    def end(mean: float, variance: float, tail: float) -> float:
        if not mean * variance:
            return mean
        return float(special.gammaincinv(mean**2 / variance, tail) * variance / mean)

    high = end(mean + extra, variance + extra**2, TAIL)
    return Interval(mean, end(mean, variance, 1 - TAIL), high)


def _losses(rows: Decisions) -> dict[str, Interval]:
    errors = np.abs(rows.scores.astype(np.float64) - rows.truth.positive)
    tiny = np.finfo(np.float64).eps  # scikit-learn's guard against an infinite loss
    surprise = -np.log(np.clip(1 - errors, tiny, 1 - tiny))
    # The next positive may have the score of an ordinary row.
    ordinary = -np.log(max(tiny, rows.scores[:: len(errors) // 1000 + 1].mean() / 10))
    return {
        "brier": _mean_loss(rows, errors**2, 1),
        "log_loss": _mean_loss(rows, surprise, max(surprise.max(), ordinary)),
    }


@dataclass(frozen=True)
class Measures:
    """What stays the same for the whole table and for each of its segments."""

    goal: Goal
    has_probabilities: bool
    alarm_in_catches: float  # the harm of a false alarm, where a catch is worth 1

    @classmethod
    def of(cls, goal: Goal, scores: Any, threshold: float | None) -> "Measures":
        has_probabilities, harm = are_probabilities(scores), np.nan
        if isinstance(goal, MinCost):
            if not goal.row_prices:
                harm = goal.false_positive / goal.false_negative
        elif has_probabilities and threshold is not None and 0 <= threshold < 1:
            harm = threshold / (1 - threshold)
        return cls(goal, has_probabilities, harm)

    def _of_counts(self, counts: Confusion, mean_score: float) -> dict[str, Any]:
        prevalence = (counts.tp + counts.fn) / counts.rows
        return {
            **rates(counts, self.goal),
            **outcomes(counts),
            "prevalence": prevalence,
            "specificity": 1 - counts.fpr,
            "f1": counts.f1,
            "mcc": counts.mcc,
            "balanced_accuracy": (counts.recall + 1 - counts.fpr) / 2,
            "lift": counts.precision / prevalence,
            "net_benefit": (counts.tp - counts.fp * self.alarm_in_catches)
            / counts.rows,
            "observed_over_expected": prevalence / mean_score,
        } | {name: getattr(counts, name) for name in ("tp", "fp", "fn", "tn")}

    def _at_the_threshold(self, rows: Decisions) -> dict[str, Any]:
        truth, counts = rows.truth, rows.truth.counts(rows.flags)
        mean_score = truth.mean(rows.scores) if self.has_probabilities else 0
        # As NumPy's numbers, 0 / 0 is missing, and no error.
        counts = type(counts)(*np.array(list(vars(counts).values()), np.float64))
        with np.errstate(invalid="ignore", divide="ignore"):
            seen = self._of_counts(counts, mean_score or np.nan)
        ends = [list(seen.values())]
        for flags in (rows.flags, rows.final_flags):
            if flags is not None:
                drawn = drawn_counts(truth, flags, rows.design_effect)
                values = list(self._of_counts(drawn, mean_score or np.nan).values())
                ends += np.quantile(values, [1 - TAIL, TAIL], axis=1).tolist()
        table = np.array([ends[0], np.min(ends, axis=0), np.max(ends, axis=0)])
        return dict(zip(seen, table.T, strict=True))

    def measure(self, rows: Decisions) -> pd.DataFrame:
        """Return `METRICS` and `OUTCOMES`. What is undefined here is missing."""
        found = self._at_the_threshold(rows)
        if rows.fewest >= 2:
            ranking = rows.truth.ranking(rows.scores)
            found |= area_intervals(ranking, TAIL, rows.design_effect)
        if self.has_probabilities:
            found |= _losses(rows)
        names = [*METRICS, *OUTCOMES]
        values = [found.get(name, [np.nan] * 3) for name in names]
        return pd.DataFrame(np.array(values), names, list(Interval._fields))

    def why_missing(self, name: str, rows: Decisions) -> str:
        if name in _OF_PROBABILITIES:
            return "the scores are not probabilities"
        if name == "net_benefit":
            return "it needs one cost for each mistake, or a threshold on probabilities"
        if name in HEADLINE[:2] or not rows.fewest:
            return "a class has too few rows"
        return "every row is flagged" if rows.flags.all() else NOTHING_FLAGGED
