"""`Comparison`: what `compare` measured, and what follows from it."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..auditing.decisions import Decisions
from ..auditing.measures import HEADLINE, Measures
from ..auditing.probabilities import calibration_table
from ..auditing.rule import weighting
from ..auditing.segments import as_segments, by_segment
from ..auditing.worth import per_thousand, workload_table
from ..metrics.goals import Goal, MaxF, UnreachableGoal
from ..metrics.intervals import auc_ends
from ..tables.dataset import Dataset
from . import advice, remarks
from .contest import Outcome
from .crossfit import Scored
from .delivery import Delivery
from .differences import paired_differences
from .expected import expected_table, shares
from .final_model import FinalModel
from .importance import importance_table
from .summary import MEASURES
from .trial import Trial
from .verdict import in_words

_HEADLINE = ["roc_auc", "average_precision", "f1_default", "f1_tuned", "threshold"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` measured. Every figure comes from held-out rows.

    A *candidate* is a model with a strategy. For one classifier it has the strategy's
    name, such as ``"smote"``. For a mapping of models it is ``"boosting"`` if plain,
    and otherwise ``"boosting+smote"``.

    Attributes
    ----------
    summary
        A row per candidate, with means over the folds. ``roc_auc``,
        ``average_precision`` and ``brier`` judge the scores. ``f1_default``,
        ``precision_default``, ``recall_default`` and ``goal_default`` are at the
        estimator's own ``predict``. ``f1_tuned``, ``precision``, ``recall``,
        ``goal_value`` and the share ``flagged`` are at the tuned threshold.
        ``negatives_before``, ``positives_before``, ``negatives_after`` and
        ``positives_after`` count the training rows around the sampler.
        ``threshold`` is the folds' median.
        With a `baseline`, ``difference``, ``low`` and ``high`` are the `differences`
        in the goal's value, and ``largest_gain`` is the most that they allow.
        ``ap_difference``, ``ap_low``, ``ap_high`` and ``pvalue`` are those in average
        precision, on which ``verdict`` is "better", "worse" or "no clear
        difference". ``note`` explains any missing cell, and remarks on a sampler that
        did nothing or nearly erased a class.
    folds
        The same measures, with a row per candidate (``strategy``) and ``fold``.
    pos_label
        The class that was treated as positive.
    goal
        What the thresholds were tuned for.
    baseline
        The chosen model with no remedy, or None if ``"none"`` was left out.
    fold_of_row
        Each row's test fold. With ``time``, it is -1 for rows that were not tested.
    grouping
        What was done about time, groups and identical rows, in words.
    scores
        Each tested row's out-of-fold score, with a column per candidate.
    left_out
        The strategies that were not tried on a table of this size, and why.
    drift
        How the rows drift, if they do and were shuffled; otherwise empty.
    """

    summary: pd.DataFrame
    folds: pd.DataFrame
    pos_label: Hashable
    goal: Goal
    baseline: str | None
    fold_of_row: NDArray[np.intp]
    grouping: str
    scores: pd.DataFrame
    left_out: Mapping[str, str]
    drift: str
    _outcome: Outcome
    _data: Dataset
    _baseline_name: str
    _dates: list[Hashable]
    _deliveries: dict[str, Delivery] = field(default_factory=dict)

    @property
    def _chosen(self) -> Scored:
        if self._outcome.choice is None:
            name, note = next(iter(self.summary["note"].items()))
            raise ValueError(f"There is nothing to choose from: {name!r} {note}")
        return self._outcome.choice

    @property
    def choice(self) -> str:
        """The candidate with the best expected result for the goal.

        On a near tie it is the plain model, or the first in a mapping. It need not be
        *clearly* better: `verdict` answers that question. See :ref:`choosing`.
        """
        return self._chosen.candidate.name

    @property
    def model(self) -> str | None:
        """The name of the chosen model, or None if there was one classifier."""
        return self._chosen.candidate.model

    @property
    def strategy(self) -> str:
        """The name of the chosen strategy."""
        return self._chosen.candidate.strategy

    @property
    def models(self) -> pd.DataFrame:
        """The rows of `summary` that have no remedy."""
        results = self._outcome.results
        return self.summary[[each.candidate.is_plain for each in results.values()]]

    @property
    def strategies(self) -> pd.DataFrame:
        """The rows of `summary` for the chosen model, under the strategies' names."""
        candidates = [each.candidate for each in self._outcome.results.values()]
        names = {c.name: c.strategy for c in candidates if c.model == self.model}
        return self.summary.loc[list(names)].rename(index=names)

    @cached_property
    def _trial(self) -> Trial:
        return Trial.of(self._outcome.choice_by_round, self._chosen.plan, self.goal)

    @cached_property
    def _expected(self) -> pd.DataFrame:
        delivery = self._chosen_delivery()
        return expected_table(self._trial, self._chosen, delivery, self.goal)

    @cached_property
    def _unusual(self) -> Delivery | None:
        """The final model, if the mean of the folds does not describe it."""
        delivery, share = self._chosen_delivery(), self._expected["estimate"]["flagged"]
        if delivery is None or self._chosen.plan.is_forward:
            return None
        return delivery if delivery.differs_from(share) else None

    @property
    def expected(self) -> pd.DataFrame:
        """What the whole procedure gives on unseen rows. Report this, not `summary`.

        Each fold makes its own choice and sets its own threshold, without its test
        rows, so it has no selection bias. The rows are ``roc_auc``,
        ``average_precision``, ``precision``, ``recall``, ``flagged`` and
        ``goal_value``. Beside the ``estimate``, ``low`` and ``high`` hold the result of
        `refit`'s model at least nine times in ten. The last four rows are missing if a
        constraint is out of reach, and ``precision`` is if nothing is flagged.
        """
        return self._expected.loc[HEADLINE]

    @cached_property
    def per_thousand(self) -> pd.DataFrame:
        """What becomes of 1,000 new rows, as `advice` expects it.

        The rows are ``flagged``, ``caught``, ``missed``, ``false_alarms`` and, with
        `MinCost`, ``cost``. Beside ``estimate``, ``low`` and ``high`` are the results
        with no model: ``flag_nothing`` and ``flag_everything``.
        """
        figures = self._expected.copy()
        if self._unusual is not None:
            figures["estimate"] = pd.Series(shares(self._unusual.counts, self.goal))
        return per_thousand(figures, self._trial.truth, self.goal)

    @cached_property
    def workload(self) -> pd.DataFrame:
        """The ``recall`` and ``precision`` of flagging each share of the rows.

        The index runs from 0.001 to 1. The highest scores are flagged first.
        """
        return workload_table(self._trial.truth.ranking(self._trial.ranks))

    @cached_property
    def calibration(self) -> pd.DataFrame | None:
        """The `reliability_table` of `choice`, or None if it has no probabilities."""
        test = self._chosen.held_out(*self._chosen.plan.tests)
        return calibration_table(test.truth, test.scores)

    def segments(self, by: ArrayLike) -> pd.DataFrame:
        """Measure the held-out rows of each segment, as `Audit.segments` does.

        `by` has a value for each row of ``X``. The intervals allow for sampling
        variation in the tested rows, but not in training.
        """
        trial, test = self._trial, self._chosen.held_out(*self._chosen.plan.tests)
        if not trial.is_reachable:
            raise UnreachableGoal(
                "The constraint is out of reach, so no row is flagged."
            )
        rows = Decisions(test.truth, test.scores, trial.flags, test.units)
        delivery = self._chosen_delivery()
        threshold = delivery.model.threshold if delivery else None
        measures = Measures.of(self.goal, test.scores, threshold)
        return by_segment(rows, as_segments(by, len(test.rows))[test.rows], measures)

    def importances(
        self, *, n_jobs: int | None = -1, random_state: int = 0
    ) -> pd.DataFrame:
        """Shuffle each feature among held-out rows, and see what `choice` loses.

        ``importance`` is the mean fall in average precision, and ``lowest`` and
        ``highest`` are those of the folds. It shows what the model uses, and not what
        causes the outcome. Two features that say the same hide each other.
        """
        return importance_table(self._chosen, self._data, n_jobs, random_state)

    @property
    def gives_probabilities(self) -> bool:
        """Whether the held-out scores of `choice` can be read as probabilities."""
        return not remarks.doubt_about_probabilities(self._chosen)

    @property
    def cautions(self) -> list[str]:
        """What makes the figures doubtful. `advice` ends with these."""
        is_forward = self._chosen.plan.is_forward
        found = [
            remarks.shuffled_drift(self.drift) if self.drift else "",
            remarks.moving_prevalence(self._trial) if is_forward else "",
            remarks.unpromised_constraint(self._chosen, self.goal),
            remarks.doubt_about_probabilities(self._chosen),
        ]
        return list(filter(None, found))

    @property
    def shortcuts(self) -> list[str]:
        """Say which columns, rows and strategies were left out, and why."""
        found = [f"Left out for being a date: {name!r}." for name in self._dates]
        found += dict.fromkeys(map(remarks.thinned, self._outcome.results.values()))
        for why in dict.fromkeys(self.left_out.values()):
            names = [name for name in self.left_out if self.left_out[name] == why]
            found.append(f"Not compared: {', '.join(names)}. {why}")
        return list(filter(None, found))

    @property
    def weighting(self) -> list[str]:
        """Say how the rows are weighted, if they are."""
        data = self._data
        prevalence = data.truth.mean(data.positive)
        return weighting(data.weights is not None, data.negative_weight, prevalence)

    @property
    def verdict(self) -> str:
        """How each candidate ranks the rows against `baseline`, in words.

        Average precision is tested, at the 5% level with Holm's correction for the
        number of candidates. So one can have "no clear difference" although its own
        interval excludes zero. Each line adds the difference in the goal's value.
        """
        return in_words(self.summary, self._plain(), self.goal, self._baseline_name)

    def _plain(self) -> str:
        if self.baseline is None:
            raise ValueError(
                'There is no plain model to compare with; add "none" to strategies.'
            )
        return self.baseline

    @cached_property
    def _obstacle(self) -> str:
        auc = auc_ends(self._trial.truth.ranking(self._trial.ranks), 0.975)
        return advice.obstacle(auc, self.expected, self._chosen_delivery())

    @property
    def is_usable(self) -> bool:
        """Whether the model beats guessing, and has a threshold for the goal."""
        return not self._obstacle

    @property
    def rule(self) -> str:
        """Which rows to flag, in words; or why the model is not usable."""
        return self._obstacle or advice.rule(self._delivery(self.choice), self.goal)

    @property
    def advice(self) -> str:
        """What to use, at which threshold, what to expect, and what to beware of.

        The figures are those of `expected`, unless the final model clearly flags
        another share of the rows. Then they are estimated for that model.
        """
        if not self.is_usable:
            return " ".join([self.rule, *self.cautions])
        name, is_forward = self.choice, self._chosen.plan.is_forward
        verdict = None if self.baseline is None else str(self.summary["verdict"][name])
        use = advice.what_to_use(name, verdict, self._baseline_name)
        outlook = advice.outlook(
            self.expected, self.per_thousand, self._unusual, self.goal, is_forward
        )
        return " ".join([f"{use}.", self.rule, outlook, *self.cautions])

    def _chosen_delivery(self) -> Delivery | None:
        try:
            return self._delivery(self.choice)
        except UnreachableGoal:
            return None

    def _delivery(self, name: str) -> Delivery:
        """Fit a candidate on all the rows, once, and set its threshold."""
        results = self._outcome.results
        if name not in results:
            raise ValueError(f"strategy must be one of {list(results)}, got {name!r}.")
        if (scored := results[name]).failure:
            raise ValueError(f"{name!r} {scored.failure}")
        if name not in self._deliveries:
            self._deliveries[name] = Delivery.of(scored, self._data, self.goal)
        return self._deliveries[name]

    def threshold(self, strategy: str | None = None) -> float:
        """Return the threshold of `refit`'s model, chosen for `goal`.

        It is the best one for the candidate's out-of-fold `scores`, with a margin
        above any constraint; with ``time``, for the latest of them. Where many rows
        share a score, as with a few categories or a small tree, each fold's model
        puts that score in a slightly different place. There, and where the scale of
        the scores changes from fit to fit, the out-of-fold scores are
        first moved, by rank, onto those of the model fitted on all the rows.
        """
        return self._delivery(strategy or self.choice).model.threshold

    def refit(self, strategy: str | None = None) -> FinalModel:
        """Fit one candidate, by default `choice`, on the whole table.

        The model has its `threshold` built in, and `save_model` stores it.
        """
        delivery = self._delivery(name := strategy or self.choice)
        model, counts = deepcopy(delivery.model), delivery.counts
        promised = self.per_thousand["estimate"]["flagged"] / 1000
        is_promised = name == self.choice and pd.notna(promised)
        model.flagged_ = float(
            promised if is_promised else counts.flagged / counts.rows
        )
        return model

    def differences(self, measure: str = "goal_value") -> pd.DataFrame:
        """Subtract the baseline's result from each candidate's, fold by fold.

        Returns the mean ``difference``, the ``low`` and ``high`` ends of its 95%
        interval, and a ``pvalue`` with Holm's correction. For ``"average_precision"``
        this is the verdict's test. Other measures have Nadeau and Bengio's interval,
        which is wider. See :ref:`choosing`.
        """
        if measure not in MEASURES or measure == "threshold":
            choices = [name for name in MEASURES if name != "threshold"]
            raise ValueError(f"measure must be one of {choices}, got {measure!r}.")
        baseline, unseen = self._plain(), self._outcome.unseen_pairs
        if measure != "average_precision":
            return paired_differences(self.folds, measure, baseline, unseen)
        table = self.summary[["ap_difference", "ap_low", "ap_high", "pvalue"]]
        return table.rename(columns=lambda name: name.removeprefix("ap_"))

    def __repr__(self) -> str:
        columns = _HEADLINE if self.goal == MaxF() else [*_HEADLINE, "goal_value"]
        notes = self.summary["note"]
        lines = [
            f"Positive class: {self.pos_label!r}. Goal: {self.goal}.",
            self.grouping,
            *self.weighting,
            *self.shortcuts,
            self.summary[columns].to_string(float_format="{:.3f}".format),
            *(f"{name}: {note}" for name, note in notes[notes != ""].items()),
            *([] if self.baseline is None else [self.verdict]),
        ]
        if self._outcome.choice is not None:
            lines += [f"Choice: {self.choice}.", *self.cautions]
        return "\n".join(lines)
