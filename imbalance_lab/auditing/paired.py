"""Two scores for the same rows. Pairing cancels the variation that both share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from ..metrics.intervals import placements
from ..metrics.jackknife import row_effects
from ..metrics.ranking import bin_of
from ..metrics.truth import Truth
from ..validation.scores import are_probabilities
from .decisions import Decisions
from .measures import TAIL

# A measure's value, and each row's part in its error.
Measured = tuple[float, NDArray[Any]]
Measure = Callable[[Truth, NDArray[Any]], Measured]


def _auc(truth: Truth, scores: NDArray[Any]) -> Measured:
    ranking = truth.ranking(scores)
    places, (wins, losses) = bin_of(ranking.levels, scores), placements(ranking)
    moves = np.where(
        truth.positive,
        (wins / ranking.n_positive)[places],
        (losses / ranking.n_negative)[places],
    )
    return ranking.roc_auc(), moves * truth.each


def _average_precision(truth: Truth, scores: NDArray[Any]) -> Measured:
    effects = row_effects(truth.positive, scores, truth.weights)
    return truth.ranking(scores).average_precision(), effects


def _mean(weights: NDArray[Any], values: NDArray[Any]) -> Measured:
    mean = float(np.average(values, weights=weights))
    return mean, weights * (values - mean) / weights.sum()


def _brier(truth: Truth, scores: NDArray[Any]) -> Measured:
    return _mean(truth.each, (scores.astype(np.float64) - truth.positive) ** 2)


def _cut(truth: Truth, scores: NDArray[Any], share: float) -> Any:
    """Return the lowest score among this share of the rows, the highest first."""
    below = max(0, 1 - share)
    return np.quantile(scores, below, weights=truth.weights, method="inverted_cdf")


def _recall_at(rows: Decisions, other: NDArray[Any]) -> Measure:
    """Flag the audited share of the rows, highest first. A tie is flagged in part."""
    share = rows.truth.mean(rows.flags)
    # The workload is fixed, so each flagged row displaces a borderline one.
    lower, upper = (_cut(rows.truth, other, share * times) for times in (1.5, 0.5))
    at_the_cut = (lower <= other) & (other <= upper)
    displaced = rows.truth.take(at_the_cut).mean(rows.truth.positive[at_the_cut])

    def recall(truth: Truth, scores: NDArray[Any]) -> Measured:
        weights, last = truth.each, _cut(truth, scores, share)
        above, tied = scores > last, scores == last
        flags = above + tied * (share * weights.sum() - weights @ above) / (
            weights @ tied
        )
        value, effects = _mean(weights * truth.positive, flags)
        return value, effects - displaced * weights * flags / (weights @ truth.positive)

    return recall


def paired_table(rows: Decisions, other: NDArray[Any]) -> pd.DataFrame:
    """Subtract the other score's measures from the audited score's."""
    truth = rows.truth
    measures = {
        "roc_auc": _auc,
        "average_precision": _average_precision,
        "recall": _recall_at(rows, other),
    }
    if are_probabilities(rows.scores) and are_probabilities(other):
        measures["brier"] = _brier
    positives = int(np.count_nonzero(truth.positive))
    if rows.units is not None:
        positives = len(np.unique(rows.units[truth.positive]))
    one_row = 1 / truth.effective_positives
    freedom = max(1, min(positives, 1 / one_row, rows.fewest) - 1)
    table = {}
    for name, measure in measures.items():
        (own, ours), (theirs, others) = (
            measure(truth, rows.scores),
            measure(truth, other),
        )
        effects = ours - others
        if rows.units is not None:
            effects = np.bincount(rows.units, effects)
        # A small sample may lack the one row that the two treat most differently.
        lacking = np.abs(effects).max()
        if name in ("recall", "average_precision"):
            lacking = max(lacking, one_row / 2)
        error = np.sqrt(effects @ effects + lacking**2)
        gap, margin = own - theirs, special.stdtrit(freedom, TAIL) * error
        pvalue = (
            2 * special.stdtr(freedom, -abs(gap) / error) if error else float(not gap)
        )
        table[name] = own, theirs, gap, gap - margin, gap + margin, pvalue
    columns = ["score", "against", "difference", "low", "high", "pvalue"]
    return pd.DataFrame.from_dict(table, orient="index", columns=columns)
