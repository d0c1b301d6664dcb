"""Each candidate's difference from the baseline, with an interval and a p-value."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..metrics.jackknife import row_effects
from ..metrics.ranking import Ranking
from ..validation.labels import Mask
from .crossfit import Scored
from .fitting import Scores
from .learning_curve import by_fit, next_step, tested_and_smaller

LEVEL = 0.05


def _quantile(freedom: float) -> float:
    return float(special.stdtrit(freedom, 1 - LEVEL / 2))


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
    margin = _quantile(freedom) * error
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


def _average_precision(positive: Mask, scores: Scores) -> float:
    return Ranking.of(positive, scores).average_precision()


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
    effects, of_plain = _unit_effects(plain), by_fit(plain, _average_precision)
    positives = plan.units[plain.positive & (plan.round_of_row >= 0)]
    freedom = max(1, len(np.unique(positives)) - count)
    variance, growth = pd.Series(np.nan, gaps.columns), pd.Series(0.0, gaps.columns)
    for name, scored in results.items():
        if scored.failure:
            continue
        if plan.is_forward:  # a few periods know their own spread only roughly
            training = (
                gaps[name].var() * (_quantile(count - 1) / _quantile(freedom)) ** 2
            )
        else:
            pairs = zip(by_fit(scored, _average_precision), of_plain, strict=True)
            values = [own - other for own, other in pairs]
            spread = np.mean(
                [np.var(v[1:] if v.size > 2 else v, ddof=1) for v in values]
            )
            training = spread * (count - 2) / (count - 1)  # tested fits have more rows
            growth[name] = next_step(*tested_and_smaller(values), count)
        testing = np.sum((_unit_effects(scored) - effects) ** 2)
        # A small sample may lack the one positive that the two rank very differently.
        unseen_row = 0 if name == baseline else len(positives) ** -2.0
        variance[name] = testing + training / count + unseen_row
    table = _table(gaps.mean(skipna=False), variance**0.5, freedom, baseline, unseen)
    # A gap that widens with the training rows will be wider still on all of them.
    table["low"] += growth.clip(upper=0).where(table["difference"] < 0, 0)
    table["high"] += growth.clip(lower=0).where(table["difference"] > 0, 0)
    return table
