"""Every threshold's counts, and the best threshold for a goal."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..validation.amounts import Amounts
from ..validation.labels import Mask
from ..validation.scores import weighted_scores
from .confusion import Confusion, Priced
from .goals import Goal, MaxF, check_goal
from .ranking import Ranking, rank
from .tally import Tally, batches

_RATES = ("precision", "recall", "fpr", "f1")


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold, with the counts and rates of flagging ``score >= threshold``.

    The fields are the columns of `threshold_table`. At a threshold of ``inf``
    nothing is flagged, and `precision` is NaN. With weights, the counts are sums of
    weights.
    """

    threshold: float
    tp: float
    fp: float
    fn: float
    tn: float
    precision: float
    recall: float
    fpr: float
    f1: float


def _weighted_table(
    positive: Mask, scores: NDArray[Any], weights: Amounts
) -> pd.DataFrame:
    values, places = np.unique(scores, return_inverse=True)
    tp, fp = (
        np.bincount(places, weights * members)[::-1].cumsum()
        for members in (positive, ~positive)
    )
    counts = Confusion(tp, fp, tp[-1] - tp, fp[-1] - fp)
    rates = {name: getattr(counts, name) for name in _RATES}
    return pd.DataFrame({"threshold": values[::-1]} | vars(counts) | rates, copy=False)


def threshold_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Tabulate what ``score >= threshold`` flags, for each distinct score.

    Returns
    -------
    pandas.DataFrame
        A row per distinct score, highest first, with the columns ``threshold``,
        ``tp``, ``fp``, ``fn``, ``tn``, ``precision``, ``recall``, ``fpr``, ``f1``.

    Examples
    --------
    >>> lab.threshold_table([0, 1, 1], [0.2, 0.2, 0.7]).round(2)
       threshold  tp  fp  fn  tn  precision  recall  fpr    f1
    0        0.7   1   0   1   1       1.00     0.5  0.0  0.67
    1        0.2   2   1   0   0       0.67     1.0  1.0  0.80
    """
    positive, scores, weights = weighted_scores(
        y_true, y_score, pos_label, sample_weight
    )
    if weights is not None:
        return _weighted_table(positive, scores, weights)
    everyone, positives = Tally.of(scores), Tally.of(scores.compress(positive))
    size, n_positive = len(everyone.values), positives.total
    n_negative = len(scores) - n_positive

    # tp changes only at a positive's score, so it is repeated, not accumulated.
    places = everyone.values.searchsorted(positives.values)
    tp = np.repeat(
        np.append(0, positives.counts()[::-1].cumsum()),
        np.diff(places, prepend=-1, append=size - 1)[::-1],
    )

    # Fresh memory is the main cost, so it comes in one piece and is filled in batches.
    block = np.empty((7, size))
    columns = dict(zip(("fp", "fn", "tn"), block[:3].view(np.int64), strict=True))
    columns |= zip(_RATES, block[3:], strict=True)
    for rows in batches(size):
        places = np.arange(size - 1 - rows.start, size - 1 - rows.stop, -1)
        fp = len(scores) - everyone.before(places) - tp[rows]
        counts = Confusion(tp[rows], fp, n_positive - tp[rows], n_negative - fp)
        for name, column in columns.items():
            column[rows] = getattr(counts, name)
    first = {"threshold": everyone.values[::-1], "tp": tp}
    return pd.DataFrame(first | columns, copy=False)


def counts_at(positive: Mask, scores: NDArray[Any], thresholds: ArrayLike) -> Confusion:
    """Return the four counts at any thresholds, in an array of any shape."""
    positives, negatives = Tally.of(scores[positive]), Tally.of(scores[~positive])
    tp, fp = positives.at_or_above(thresholds), negatives.at_or_above(thresholds)
    return Confusion(tp, fp, positives.total - tp, negatives.total - fp)


def counts_by_level(ranking: Ranking) -> Confusion:
    """Return the counts for flagging nothing, then for each level from the highest."""
    tp, fp = (np.append(0, count[::-1]) for count in ranking.counts())
    cells = tp, fp, ranking.n_positive - tp, ranking.n_negative - fp
    return Confusion(*cells) if ranking.costs is None else Priced(*cells, ranking.costs)


def best_point(
    ranking: Ranking, goal: Goal, among: Mask | None = None
) -> OperatingPoint:
    """Pick the goal's best threshold: of those it allows, or of `among`."""
    counts = counts_by_level(ranking)
    merit = goal.value(counts) * (1 if goal.higher_is_better else -1)
    merit = np.where(goal.allows(counts) if among is None else among, merit, -np.inf)
    # Prices such as 0.1 and 0.3 make true ties differ in the last bit.
    best = int(np.argmax(merit >= merit.max() - 1e-14 * abs(merit.max())))
    cells = counts.tp, counts.fp, counts.fn, counts.tn
    at = Confusion(*(count[best].item() for count in cells))
    return OperatingPoint(
        threshold=ranking.levels[-best].item() if best else np.inf,
        **vars(at),
        precision=float(at.precision),
        recall=at.recall,
        fpr=at.fpr,
        f1=at.f1,
    )


def choose_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    goal: Goal = MaxF(),
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> OperatingPoint:
    """Find the best threshold for a goal. Among equals the highest wins.

    Give it scores for rows that the model was not trained on, and that you will
    not use for the final test: the figures it returns flatter the threshold.

    Parameters
    ----------
    goal
        `MaxF`, `MinCost`, `RecallAtLeast`, `PrecisionAtLeast` or `FlagAtMost`.

    Examples
    --------
    >>> y, score = [0, 0, 1, 1, 0], [0.1, 0.2, 0.6, 0.7, 0.9]
    >>> point = lab.choose_threshold(y, score)
    >>> point.threshold, point.f1
    (0.6, 0.8)
    >>> lab.choose_threshold(y, score, lab.MinCost(5, 1)).threshold
    inf
    """
    check_goal(goal)
    return best_point(rank(y_true, y_score, pos_label, sample_weight), goal)


def within_budget(budget: float, rows: int) -> int:
    """Count the rows that a budget allows. 0.29 * 100 is just short of 29 in floats."""
    return int(round(budget * rows, 6))


def highest(scores: NDArray[Any], most: int) -> Mask:
    """Mark the `most` highest scores. Among equal scores earlier rows come first."""
    if not 0 < most < len(scores):
        return np.full(len(scores), most > 0)
    last = np.partition(scores, -most)[-most]
    flags: Mask = scores > last
    flags[np.flatnonzero(scores == last)[: most - np.count_nonzero(flags)]] = True
    return flags


def flag(
    scores: NDArray[Any],
    threshold: float,
    budget: float | None = None,
    weights: Amounts | None = None,
) -> Mask:
    """Mark the rows at or above a threshold, the highest first if a budget binds.

    One row may always be flagged, or rows that are scored singly never would be.
    """
    flags = scores >= threshold
    if budget is None:
        return flags
    most = within_budget(budget, len(scores))
    if weights is not None:
        spent = weights[np.argsort(-scores, kind="stable")].cumsum()
        most = int(np.count_nonzero(spent <= budget * spent[-1] * (1 + 1e-12)))
    return flags & highest(scores, max(1, most))
