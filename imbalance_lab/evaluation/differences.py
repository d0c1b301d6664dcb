"""Each candidate's difference from the baseline, with an interval and a p-value."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..metrics.jackknife import row_effects
from ..metrics.ranking import Ranking
from .crossfit import Scored

LEVEL = 0.05

# With few positives the sample may hold none that two rankings treat very differently.
# So allow for this many, each of which would move average precision by 1 / positives.
_UNSEEN_POSITIVES = 1.5


def holm(pvalues: pd.Series, unseen: int = 0) -> pd.Series:
    """Raise p-values to allow for how many candidates had a chance to get lucky.

    `unseen` counts comparisons that another baseline would have made.
    """
    ordered = pvalues.dropna().sort_values(kind="stable")
    chances = np.arange(len(ordered), 0, -1) + unseen
    return (ordered * chances).cummax().clip(upper=1)


def _gaps(folds: pd.DataFrame, measure: str, baseline: str) -> pd.DataFrame:
    wide = folds.pivot(index="fold", columns="strategy", values=measure)
    wide = wide.reindex(columns=folds["strategy"].unique())
    return wide.sub(wide[baseline], axis=0)


def _table(
    mean: pd.Series, error: pd.Series, freedom: float, baseline: str, unseen: int
) -> pd.DataFrame:
    margin = special.stdtrit(freedom, 1 - LEVEL / 2) * error
    statistic = (mean / error).mask(mean == 0, 0)  # 0/0 where every fold ties
    pvalues = 2 * special.stdtr(freedom, -statistic.abs())
    return pd.DataFrame(
        {
            "difference": mean,
            "low": mean - margin,
            "high": mean + margin,
            "pvalue": holm(pvalues.drop(baseline), unseen),
        },
        index=mean.index,
    )


def paired_differences(
    folds: pd.DataFrame, measure: str, baseline: str, unseen: int = 0
) -> pd.DataFrame:
    """Compare any measure, from how its difference varies between the folds.

    The folds' training sets overlap, so their results are not independent. Nadeau
    and Bengio's correction adds test rows / training rows to the usual 1 / folds.
    """
    gaps = _gaps(folds, measure, baseline)
    count = len(gaps)
    error = gaps.std(skipna=False) * np.sqrt(1 / count + 1 / (count - 1))
    return _table(gaps.mean(skipna=False), error, count - 1, baseline, unseen)


def _unit_effects(scored: Scored) -> Any:
    """Say how much each test unit moves the folds' mean average precision."""
    test = scored.held_out(*scored.plan.tests)
    effects = np.empty(len(test.scores))
    for rows in test.folds():
        effects[rows] = row_effects(test.positive[rows], test.scores[rows])
    return np.bincount(test.units, effects) / len(scored.plan.tests)


def _by_training_set(scored: Scored) -> list[Any]:
    """For each fold, list the average precisions of the fits that held it out."""
    plan = scored.plan
    found: dict[int, list[float]] = {}
    for train, folds in plan.fits().items():
        for fold in folds:
            rows = plan.fold_of_row == fold
            ranking = Ranking.of(scored.positive[rows], scored.fits[train].scores[rows])
            found.setdefault(fold, []).append(ranking.average_precision())
    # The first fit is the tested one, which has more rows than those that tune.
    return [
        np.array(each[1:] if each[2:] else each) for each in found.values() if each[1:]
    ]


def ranking_differences(
    results: Mapping[str, Scored], folds: pd.DataFrame, baseline: str, unseen: int = 0
) -> pd.DataFrame:
    """Compare average precision, from the rows and not only from the folds' means.

    The variance has two main parts. Which rows were tested: a paired jackknife.
    Which rows were trained on: the spread among the fits that scored the same fold.
    In time order each period has one fit, so the periods' own spread is added instead.
    """
    gaps, plain = _gaps(folds, "average_precision", baseline), results[baseline]
    count, plan = len(gaps), plain.plan
    effects, by_fit = _unit_effects(plain), _by_training_set(plain)
    positives = plain.positive[plan.round_of_row >= 0].sum()
    variance = pd.Series(np.nan, gaps.columns)
    for name, scored in results.items():
        if scored.failure:
            continue
        if plan.is_forward:
            widening = special.stdtrit(count - 1, 1 - LEVEL / 2) / special.ndtri(
                1 - LEVEL / 2
            )
            training = gaps[name].var() * widening**2
        else:
            pairs = zip(_by_training_set(scored), by_fit, strict=True)
            spread = np.mean([np.var(own - other, ddof=1) for own, other in pairs])
            training = spread * (count - 2) / (count - 1)  # tested fits have more rows
        testing = np.sum((_unit_effects(scored) - effects) ** 2)
        small_sample = 0 if name == baseline else (_UNSEEN_POSITIVES / positives) ** 2
        variance[name] = testing + training / count + small_sample
    units = len(np.unique(plan.units[plain.positive]))
    freedom = np.inf if units == plain.positive.sum() else max(1, units - count)
    return _table(gaps.mean(skipna=False), variance**0.5, freedom, baseline, unseen)
