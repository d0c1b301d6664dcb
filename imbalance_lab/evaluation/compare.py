"""`compare`: models and strategies, measured against each other on the same folds."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from ..metrics.goals import Goal, MaxF, MinCost, check_goal, price_name
from ..resampling.strategies import as_strategies
from ..tables.dataset import Dataset
from ..tables.drift import drift
from ..tables.row_costs import check_known_beforehand, row_costs
from ..tables.times import event_times, time_order
from ..validation.labels import check_same_length
from . import guards
from .comparison import Comparison
from .contest import Contest, Outcome
from .differences import paired_differences, ranking_differences
from .forward import forward_plan
from .pipelines import without_unread_dates
from .plan import check_weighted_folds, make_plan
from .summary import fold_table, summary_table
from .verdict import PLAIN, judged
from .weights import own_remedy


def _as_models(estimator: Any) -> dict[Any, Any]:
    """Check the classifiers. One that comes alone has None for a name."""
    models = {None: estimator}
    if isinstance(estimator, Mapping):
        models = dict(estimator)
        if not models or not all(
            isinstance(n, str) and n and "+" not in n for n in models
        ):
            raise ValueError(
                "A mapping must hold at least one model, each named with text and "
                f'no "+", got the names {list(models)}.'
            )
    for model in models.values():
        guards.check_classifier(model)
    return models


def _tables(
    outcome: Outcome, models: Mapping[Any, Any], goal: Goal
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the summary, and the folds behind it."""
    folds, verdicts = fold_table(outcome.results, goal), None
    if (baseline := outcome.baseline) is not None:
        unseen = outcome.unseen_pairs
        verdicts = judged(
            ranking_differences(outcome.results, baseline, unseen),
            paired_differences(folds, "goal_value", baseline, unseen),
            baseline,
            goal,
        )
    summary = summary_table(folds, verdicts)
    for name, scored in outcome.results.items():
        candidate = scored.candidate
        if candidate.is_plain and (remedy := own_remedy(models[candidate.model])):
            notes = [f"not plain: already {remedy}", summary["note"][name]]
            summary.loc[name, "note"] = "; ".join(filter(None, notes))
    return summary, folds


def _baseline_name(outcome: Outcome, models: Mapping[Any, Any]) -> str:
    if outcome.choice is None:
        return PLAIN
    name = outcome.choice.candidate.model
    if remedy := own_remedy(models[name]):
        return f"model {remedy}" if name is None else f"{name} model, {remedy}"
    return PLAIN if name is None else f"plain {name} model"


def _with_row_costs(data: Dataset, X: Any, goal: Goal) -> tuple[Dataset, Goal]:
    """Move the costs from the goal to the rows. The goal keeps only their names."""
    costs = row_costs(goal.row_prices, X, len(data))
    assert costs is not None
    features = data.features if data.form == "frame" else None
    check_known_beforehand(goal, costs, data.positive, features)
    return replace(data, costs=costs), MinCost(*map(price_name, goal.row_prices or ()))


def compare(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    strategies: Iterable[str] | Mapping[str, Any] | None = None,
    goal: Goal = MaxF(),
    cv: Any = 5,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    prevalence: float | None = None,
    pos_label: Hashable | None = None,
    n_jobs: int | None = -1,
    random_state: int = 0,
) -> Comparison:
    """Cross-validate models and strategies for a rare class, with tuned thresholds.

    All candidates share the same folds. Filling gaps, scaling, encoding and
    resampling see training rows only, and each fold's threshold is tuned on
    out-of-fold scores from other folds. A candidate that cannot be fitted is
    reported as failed, and the others finish.

    Parameters
    ----------
    estimator
        A classifier with scikit-learn's interface, or a pipeline that ends in one.
        :ref:`models` says what each kind is given, and what is refused. Or a mapping
        from names to classifiers, the simplest first, such as `default_models`; see
        :ref:`several-models`.
    X
        A pandas or polars data frame, an array, a sparse matrix, or a text for each
        row. A date column is left out, unless a pipeline of yours can read it.
    strategies
        A list of names from `STRATEGIES`, or a mapping from your own names to those,
        to imbalanced-learn samplers, or to pipelines of samplers. Each is run with
        every model. By default one classifier gets all of `STRATEGIES`; of several,
        the best gets as many as the table's size allows.
    goal
        What each threshold is tuned for; see `choose_threshold`. A minimum recall or
        precision gets a margin, so that it holds on new rows nine times in ten.
    cv
        The number of shuffled, stratified folds (3 or more), or a splitter that
        tests each row once. Identical rows are moved into one fold, unless they
        are at most twice as common, overall and in each class, as when each column
        is shuffled on its own. With `time`, the number of periods to test.
    groups
        A subject for each row, such as a patient. A group's rows share a fold.
        So do they in a search or a calibrator inside the estimator.
    time
        A date or a number for each row. Models are then trained, tuned and chosen on
        earlier rows only; see :ref:`later-rows`. Without it the rows are shuffled, and
        the result says so if they drift.
    sample_weight
        How many rows each row stands for. The model is trained with the weights, and
        every figure and threshold uses them; see :ref:`row-weights`.
    prevalence
        The real share of positives, for a table that kept only some of the negatives.
        The figures, the threshold and the probabilities are then for that share.
    pos_label
        The positive class. By default, the rarer one.
    n_jobs
        How many processes to use; -1 is one per core. It does not change the result.
    random_state
        The seed of the folds, and of each part that has none of its own.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = lab.load_wine()
    >>> result = lab.compare(LogisticRegression(), X, y, strategies=["none", "ros"])
    >>> result.summary[["roc_auc", "f1_default", "f1_tuned"]].round(2)
              roc_auc  f1_default  f1_tuned
    strategy
    none         0.78        0.09      0.30
    ros          0.77        0.20      0.29
    """
    models = _as_models(estimator)
    check_goal(goal)
    if not isinstance(random_state, Integral):
        raise ValueError(f"random_state must be an integer, got {random_state!r}.")
    chosen, were_named = as_strategies(strategies, random_state), strategies is not None
    X, dates = without_unread_dates(X, models.values())
    data, drifting = Dataset.of(X, y, groups, pos_label, sample_weight, prevalence), ""
    if goal.row_prices:
        data, goal = _with_row_costs(data, X, goal)
    if time is None:
        plan = make_plan(data, cv, random_state)
        orders = [*event_times(dates)[0], None]
        drifting = next(filter(None, (drift(data, plan.units, t) for t in orders)), "")
        if were_named or None in models:
            guards.check_neighbours(chosen, data.positive, plan)
    else:
        order = time_order(time)
        check_same_length(X=len(data), time=len(order))
        plan = forward_plan(data, order, cv, random_state)
    check_weighted_folds(plan, data)

    contest = Contest(
        models, chosen, were_named, data, plan, goal, n_jobs, random_state
    )
    outcome = contest.run()
    return Comparison(
        *_tables(outcome, models, goal),
        data.pos_label,
        goal,
        outcome.baseline,
        plan.round_of_row,
        plan.reason,
        pd.DataFrame({n: r.scores(*plan.tests) for n, r in outcome.results.items()}),
        outcome.left_out,
        drifting,
        outcome,
        data,
        _baseline_name(outcome, models),
        list(dates),
    )
