"""Each candidate's difference from the baseline, with an interval and a p-value."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..metrics.jackknife import row_effects
from ..metrics.truth import Truth
from .crossfit import Scored
from .fitting import Scores
from .learning_curve import by_fit, next_step, tested_and_smaller

LEVEL = 0.05


def _quantile(freedom: float) -> float:
    return float(special.stdtrit(freedom, 1 - LEVEL / 2))


def holm(pvalues: pd.Series, unseen: int = 0) -> pd.Series:
    """Raise p-values to allow for how many candidates could have won by chance.

    `unseen` counts comparisons that another baseline would have made.
    """
    ordered = pvalues.dropna().sort_values(kind="stable")
    chances = np.arange(len(ordered), 0, -1) + unseen
    return (ordered * chances).cummax().clip(upper=1)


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
    wide = folds.pivot(index="fold", columns="strategy", values=measure)
    gaps = wide.reindex(columns=folds["strategy"].unique()).sub(wide[baseline], axis=0)
    count = len(gaps)
    error = gaps.std(skipna=False) * np.sqrt(1 / count + 1 / (count - 1))
    return _table(gaps.mean(skipna=False), error, count - 1, baseline, unseen)


def _average_precision(truth: Truth, scores: Scores) -> float:
    return truth.ranking(scores).average_precision()


def _effects(truth: Truth, scores: Scores) -> Scores:
    return row_effects(truth.positive, scores, truth.weights)


class _Rankings(NamedTuple):
    """A candidate's average precisions, by fold and fit; and each unit's effect."""

    by_fit: list[Any]
    effects: Scores

    @classmethod
    def of(cls, scored: Scored) -> "_Rankings":
        plan = scored.plan
        units = np.concatenate([plan.units[plan.rows(t.fold)] for t in plan.tests])
        effects = [each.mean(axis=0) for each in by_fit(scored, _effects)]
        by_unit = np.bincount(units, np.concatenate(effects)) / len(effects)
        return cls(by_fit(scored, _average_precision), by_unit)


def _against(own: _Rankings, plain: _Rankings, scored: Scored) -> dict[str, float]:
    """Estimate one gap from every fit, with its error, and its size on all the rows."""
    gaps = [a - b for a, b in zip(own.by_fit, plain.by_fit, strict=True)]
    tested, count = np.array([each[0] for each in gaps]), len(gaps)
    if scored.plan.is_forward:  # a few periods know their own spread only roughly
        training = tested.var(ddof=1) * (_quantile(count - 1) / _quantile(np.inf)) ** 2
        growth = 0
    else:
        # Fits of one size are compared where there are several.
        alike = [each[1:] if len(each) > 2 else each for each in gaps if len(each) > 1]
        spread = np.mean([each.var(ddof=1) for each in alike])
        training = spread * (count - 2) / (count - 1)  # tested fits have more rows
        growth = next_step(*tested_and_smaller(gaps), count)
    testing = np.sum((own.effects - plain.effects) ** 2)
    # A small sample may lack the one positive that the two rank very differently.
    positives = scored.held_out(*scored.plan.tests).truth.effective_positives
    lacking = 0 if own is plain else positives**-2.0
    return {
        "centre": np.mean([each.mean() for each in gaps]),
        "error": np.sqrt(testing + training / count + lacking),
        "tested": tested.mean(),
        "on_all_rows": tested.mean() + growth,
    }


def ranking_differences(
    results: Mapping[str, Scored], baseline: str, unseen: int = 0
) -> pd.DataFrame:
    """Compare average precision, from the rows and not only from the folds' means.

    The interval is centred on the mean of every fit that held a fold out, which is
    steadier than the tested fits' alone. Its variance has two main parts. Which rows
    were tested: a paired jackknife. Which rows were trained on: the spread among those
    fits or, in time order, among the periods.
    """
    ran = {name: _Rankings.of(s) for name, s in results.items() if not s.failure}
    found = pd.DataFrame(
        {name: _against(own, ran[baseline], results[name]) for name, own in ran.items()}
    ).T.reindex(list(results))
    plan, centre, tested = results[baseline].plan, found["centre"], found["tested"]
    units = plan.units[results[baseline].truth.positive & (plan.round_of_row >= 0)]
    freedom = max(1, len(np.unique(units)) - len(plan.rounds))
    table = _table(centre, found["error"], freedom, baseline, unseen)
    # A gap that widens with the training rows will be wider still on all of them.
    growth = found["on_all_rows"] - centre
    low = (table["low"] + growth.clip(upper=0).where(centre < 0, 0)).clip(upper=tested)
    high = (table["high"] + growth.clip(lower=0).where(centre > 0, 0)).clip(
        lower=tested
    )
    # That growth is measured roughly, and a large gap can grow as fast as the rows.
    spare = tested.abs() / len(plan.rounds)
    return table.assign(
        difference=tested,
        low=low - spare * (low + high < 0),
        high=high + spare * (low + high > 0),
        pvalue=table["pvalue"].mask(centre * tested < 0, 1),
    ).rename_axis("strategy")
