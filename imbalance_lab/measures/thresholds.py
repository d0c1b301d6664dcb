"""Every threshold's counts, and the best threshold for a goal."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .confusion import Confusion
from .goals import Goal, MaxF, check_goal
from .ranking import Ranking, rank, run_starts


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold, with the counts and rates of flagging ``score >= threshold``.

    The fields are the columns of `threshold_table`. At a threshold of ``inf``
    nothing is flagged, and `precision` is NaN.
    """

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    precision: float
    recall: float
    fpr: float
    f1: float


def threshold_table(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Hashable | None = None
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
    ranking = rank(y_true, y_score, pos_label, whole=True)
    n_rows, n_positive = len(ranking.ordered), ranking.n_positive
    starts = run_starts(ranking.ordered)
    if starts.all():
        distinct, level_places = ranking.ordered, ranking.rows_below
        flagged = np.arange(1, n_rows + 1)
    else:
        below = np.flatnonzero(starts)
        distinct, level_places = (
            ranking.ordered[below],
            below.searchsorted(ranking.rows_below),
        )
        flagged = np.subtract(n_rows, below, out=below)[::-1]

    # tp changes only at a positive's score, so it is repeated, not accumulated.
    steps = np.append(0, ranking.counts()[0][::-1])
    spans = np.diff(level_places, prepend=-1, append=len(distinct) - 1)[::-1]
    tp = np.repeat(steps, spans)

    # Fresh memory is the main cost here, so no temporary column is made.
    precision = tp / flagged
    f1 = np.add(flagged, n_positive, dtype=np.float64)
    np.divide(tp, f1, out=f1)
    f1 *= 2
    fp = np.subtract(flagged, tp, out=flagged)
    columns = {
        "threshold": distinct[::-1],
        "tp": tp,
        "fp": fp,
        "fn": n_positive - tp,
        "tn": ranking.n_negative - fp,
        "precision": precision,
        "recall": tp / n_positive,
        "fpr": fp / ranking.n_negative,
        "f1": f1,
    }
    return pd.DataFrame(columns, copy=False)


def counts_at(ranking: Ranking, cuts: ArrayLike) -> Confusion:
    """Return the four counts at any cuts. The ranking must be whole."""
    flagged = len(ranking.ordered) - ranking.ordered.searchsorted(cuts)
    tp = np.append(ranking.counts()[0], 0)[ranking.levels.searchsorted(cuts)]
    fp = flagged - tp
    return Confusion(tp, fp, ranking.n_positive - tp, ranking.n_negative - fp)


def best_point(ranking: Ranking, goal: Goal) -> OperatingPoint:
    """Pick the goal's best threshold, with flagging nothing as a candidate."""
    tp, fp = (np.append(0, count[::-1]) for count in ranking.counts())
    counts = Confusion(tp, fp, ranking.n_positive - tp, ranking.n_negative - fp)
    merit = goal.value(counts) * (1 if goal.higher_is_better else -1)
    merit = np.where(goal.allows(counts), merit, -np.inf)
    # Prices such as 0.1 and 0.3 make true ties differ in the last bit.
    best = int(np.argmax(merit >= merit.max() - 1e-14 * abs(merit.max())))
    at = Confusion(*(int(count[best]) for count in vars(counts).values()))
    return OperatingPoint(
        threshold=ranking.levels[-best].item() if best else np.inf,
        **vars(at),
        precision=float(at.precision),
        recall=at.recall,
        fpr=at.fpr,
        f1=at.f_score(),
    )


def choose_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    goal: Goal = MaxF(),
    *,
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
    return best_point(rank(y_true, y_score, pos_label), goal)
