"""`compare`: strategies measured against each other on the same folds."""

from collections.abc import Hashable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..metrics.goals import Goal, MaxF, check_goal
from ..resampling.strategies import as_strategies
from ..tables.dataset import Dataset
from . import guards
from .advice import advice
from .candidates import Candidate, make_candidates
from .crossfit import cross_fit
from .final_model import FinalModel
from .fitting import Scores
from .plan import make_plan
from .summary import MEASURES, fold_table, summary_table
from .tuning import tuned_threshold
from .verdict import PLAIN, in_words, paired_differences
from .weights import own_remedy

_HEADLINE = ["roc_auc", "average_precision", "f1_default", "f1_tuned", "threshold"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` measured. Every figure comes from held-out rows.

    Attributes
    ----------
    summary
        A row per strategy, with means over the folds. ``roc_auc``,
        ``average_precision`` and ``brier`` judge the scores. ``f1_default``,
        ``precision_default``, ``recall_default`` and ``goal_default`` are at the
        estimator's own ``predict``. ``f1_tuned``, ``precision``, ``recall``,
        ``goal_value`` and the share ``flagged`` are at the tuned threshold.
        ``negatives_before``, ``positives_before``, ``negatives_after`` and
        ``positives_after`` count the training rows around the sampler.
        ``threshold`` is the folds' median.
        With a plain model among the strategies, ``difference``, ``low``,
        ``high`` and ``pvalue`` are `differences`; ``verdict`` is "better", "worse"
        or "no clear difference"; and ``largest_gain`` is the most that the interval
        allows. ``note`` explains any missing cell, and remarks on a sampler that
        did nothing or nearly erased a class.
    folds
        The same measures, with a row per ``strategy`` and ``fold``.
    pos_label
        The class that was treated as positive.
    goal
        What the thresholds were tuned for.
    baseline
        The name given to the ``"none"`` strategy, or None if it was left out.
    fold_of_row
        Each row's test fold.
    grouping
        What was done about groups and identical rows, in words.
    scores
        Each row's out-of-fold score, with a column per strategy.
    """

    summary: pd.DataFrame
    folds: pd.DataFrame
    pos_label: Hashable
    goal: Goal
    baseline: str | None
    fold_of_row: NDArray[np.intp]
    grouping: str
    scores: pd.DataFrame
    _candidates: Mapping[str, Candidate]
    _data: Dataset
    _baseline_name: str
    _finals: dict[str, tuple[FinalModel, Scores]] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        """How each strategy fares against the plain tuned model, in words.

        Only ``goal_value`` is tested, at the 5% level with Holm's correction for the
        number of strategies. The test is cautious, so a strategy can have "no clear
        difference" although its own interval excludes zero.
        """
        return in_words(self.summary, self._plain(), self.goal, self._baseline_name)

    def _plain(self) -> str:
        if self.baseline is None:
            raise ValueError(
                'There is no plain model to compare with; add "none" to strategies.'
            )
        return self.baseline

    @property
    def choice(self) -> str:
        """The best strategy that is clearly better, or else the plain model."""
        plain = self._plain()
        gains = self.summary["difference"][self.summary["verdict"] == "better"]
        return str(gains.abs().idxmax()) if len(gains) else plain

    @property
    def advice(self) -> str:
        """What to use, at which threshold, and what it can be expected to do.

        The figures are the folds' means, unless the final model clearly flags another
        share of the rows. Then they are estimated for that model.
        """
        name = self.choice
        return advice(
            self.summary.T[name],
            self._baseline_name,
            self._data.positive,
            self.scores[name].to_numpy(),
            self.fold_of_row,
            lambda: self._final(name),
        )

    def _final(self, strategy: str) -> tuple[FinalModel, Scores]:
        """Fit a strategy on all the rows, once; return it, and its scores for them."""
        if strategy not in self._candidates:
            raise ValueError(
                f"strategy must be one of {list(self._candidates)}, got {strategy!r}."
            )
        if self.scores[strategy].isna().any():
            raise ValueError(f"{strategy!r} {self.summary['note'][strategy]}")
        if strategy not in self._finals:
            data, pipeline = self._data, self._candidates[strategy].pipeline
            model = FinalModel(
                pipeline, pos_label=self.pos_label, budget=self.goal.budget
            )
            own = model.fit_dataset(data).unchecked_scores(data.features)
            held_out = self.scores[strategy].to_numpy()
            model.threshold = tuned_threshold(
                self.goal, data.positive, held_out, own, self.fold_of_row
            )
            self._finals[strategy] = model, own
        return self._finals[strategy]

    def threshold(self, strategy: str | None = None) -> float:
        """Return the threshold of `refit`'s model, chosen for `goal`.

        It is the best one for the strategy's out-of-fold `scores`. Where many rows
        share a score, as with a few categories or a small tree, each fold's model
        puts that score in a slightly different place. There, and where the scale of
        the scores changes from fit to fit, the out-of-fold scores are
        first moved, by rank, onto those of the model fitted on all the rows.
        """
        return self._final(strategy or self.choice)[0].threshold

    def refit(self, strategy: str | None = None) -> FinalModel:
        """Fit one strategy, by default `choice`, on all the rows.

        The model has its `threshold` built in, and `save_model` stores it.
        """
        return deepcopy(self._final(strategy or self.choice)[0])

    def differences(self, measure: str = "goal_value") -> pd.DataFrame:
        """Subtract the plain model's result from each strategy's, fold by fold.

        Returns the mean ``difference`` and the ``low`` and ``high`` ends of its 95%
        interval, widened for the overlap of training sets (Nadeau and Bengio),
        and a ``pvalue`` with Holm's correction.
        """
        if measure not in MEASURES or measure == "threshold":
            choices = [name for name in MEASURES if name != "threshold"]
            raise ValueError(f"measure must be one of {choices}, got {measure!r}.")
        return paired_differences(self.folds, measure, self._plain())

    def __repr__(self) -> str:
        columns = _HEADLINE if self.goal == MaxF() else [*_HEADLINE, "goal_value"]
        notes = self.summary["note"]
        return "\n".join(
            [
                f"Positive class: {self.pos_label!r}. Goal: {self.goal}.",
                self.grouping,
                self.summary[columns].to_string(float_format="{:.3f}".format),
                *(f"{name}: {note}" for name, note in notes[notes != ""].items()),
                *([] if self.baseline is None else [self.verdict]),
            ]
        )


def compare(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    strategies: Iterable[str] | Mapping[str, Any] | None = None,
    goal: Goal = MaxF(),
    cv: Any = 5,
    groups: ArrayLike | None = None,
    pos_label: Hashable | None = None,
    n_jobs: int | None = -1,
    random_state: int = 0,
) -> Comparison:
    """Cross-validate strategies for a rare class, each with a tuned threshold.

    All strategies share the same folds. Filling gaps, scaling, encoding and
    resampling see training rows only, and each fold's threshold is tuned on
    out-of-fold scores from the other folds. A strategy that cannot be fitted is
    reported as failed, and the others finish.

    Parameters
    ----------
    estimator
        A classifier with scikit-learn's interface, or a pipeline that ends in one.
        :ref:`models` says what each kind is given, and what is refused.
    X
        A pandas or polars data frame, an array, a sparse matrix, or a text for each
        row. Date columns are refused.
    strategies
        A list of names from `STRATEGIES` (all by default), or a mapping from your
        own names to those, to imbalanced-learn samplers, or to pipelines of samplers.
    goal
        What each threshold is tuned for; see `choose_threshold`.
    cv
        The number of shuffled, stratified folds (3 or more), or a splitter that
        tests each row once. Identical rows are moved into one fold, unless they
        are at most twice as common, overall and in each class, as when each column
        is shuffled on its own.
    groups
        A subject for each row, such as a patient. A group's rows share a fold.
        So do they in a search or a calibrator inside the estimator.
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
    guards.check_classifier(estimator)
    check_goal(goal)
    if not isinstance(random_state, Integral):
        raise ValueError(f"random_state must be an integer, got {random_state!r}.")
    chosen = as_strategies(strategies, random_state)
    data = Dataset.of(X, y, groups, pos_label)
    plan = make_plan(data, cv, random_state)
    guards.check_neighbours(chosen, data.positive, plan)
    were_named = strategies is not None
    candidates = make_candidates(estimator, chosen, data, random_state, were_named)

    baseline = next((name for name, s in chosen.items() if s.is_plain), None)
    results = cross_fit(candidates, baseline, data, plan, n_jobs)
    is_probability = any(hasattr(c.pipeline, "predict_proba") for c in candidates)
    folds = fold_table(results, data.positive, goal, is_probability)
    summary = summary_table(folds, baseline, goal)
    if (remedy := own_remedy(estimator)) and baseline is not None:
        notes = [f"not plain: already {remedy}", summary["note"][baseline]]
        summary.loc[baseline, "note"] = "; ".join(filter(None, notes))
    return Comparison(
        summary,
        folds,
        data.pos_label,
        goal,
        baseline,
        plan.fold_of_row,
        plan.reason,
        pd.DataFrame({name: r.held_out(*plan.tests) for name, r in results.items()}),
        {candidate.name: candidate for candidate in candidates},
        data,
        f"model {remedy}" if remedy else PLAIN,
    )
