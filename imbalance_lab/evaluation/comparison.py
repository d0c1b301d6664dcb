"""`Comparison`: what `compare` measured, and what follows from it."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..metrics.goals import Goal, MaxF, UnreachableGoal
from ..metrics.intervals import roc_auc_interval
from ..tables.dataset import Dataset
from . import remarks
from .advice import advice, what_to_use
from .contest import Outcome
from .crossfit import Scored
from .delivery import Delivery
from .differences import paired_differences
from .expected import expected_table, pooled_ranks
from .final_model import FinalModel
from .fitting import repeatably
from .summary import MEASURES
from .tuning import tuned_threshold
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
    def expected(self) -> pd.DataFrame:
        """What the whole procedure gives on unseen rows. Report this, not `summary`.

        Each fold makes its own choice and sets its own threshold, without its test
        rows, so the luck of the winner is left out. The rows are ``roc_auc``,
        ``average_precision``, ``precision``, ``recall``, ``flagged`` and
        ``goal_value``. Beside the ``estimate``, ``low`` and ``high`` hold the result of
        `refit`'s model at least nine times in ten. The last four rows are missing if a
        floor is out of reach, and ``precision`` is if nothing is flagged.
        """
        by_round, delivery = self._outcome.choice_by_round, self._chosen_delivery()
        return expected_table(by_round, self._chosen, delivery, self.goal)

    @property
    def gives_probabilities(self) -> bool:
        """Whether the held-out scores of `choice` can be read as probabilities."""
        return not remarks.doubt_about_probabilities(self._chosen)

    def _cautions(self) -> list[str]:
        found = [
            remarks.shuffled_drift(self.drift) if self.drift else "",
            remarks.unpromised_floor(self._chosen, self.goal),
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

    @property
    def advice(self) -> str:
        """What to use, at which threshold, what to expect, and what to beware of.

        The figures are those of `expected`, unless the final model clearly flags
        another share of the rows. Then they are estimated for that model.
        """
        plan, name = self._chosen.plan, self.choice
        verdict = None if self.baseline is None else str(self.summary["verdict"][name])
        text = advice(
            what_to_use(name, verdict, self._baseline_name),
            roc_auc_interval(*pooled_ranks(self._outcome.choice_by_round, plan)),
            self.expected,
            self._chosen_delivery(),
            self.goal,
            self._data.positive[self.fold_of_row >= 0],
            plan.is_forward,
        )
        return " ".join([text, *self._cautions()])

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
            tuning = scored.held_out(*scored.plan.final)
            model = FinalModel(
                scored.candidate.pipeline,
                pos_label=self.pos_label,
                budget=self.goal.budget,
            ).fit_dataset(self._data)
            with repeatably():
                own = model.unchecked_scores(self._data.take(tuning.rows).features)
            model.threshold = tuned_threshold(self.goal, tuning, own)
            self._deliveries[name] = Delivery(model, tuning, own)
        return self._deliveries[name]

    def threshold(self, strategy: str | None = None) -> float:
        """Return the threshold of `refit`'s model, chosen for `goal`.

        It is the best one for the candidate's out-of-fold `scores`, with a margin
        above any floor; with ``time``, for the latest of them. Where many rows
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
        return deepcopy(self._delivery(strategy or self.choice).model)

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
            *self.shortcuts,
            self.summary[columns].to_string(float_format="{:.3f}".format),
            *(f"{name}: {note}" for name, note in notes[notes != ""].items()),
            *([] if self.baseline is None else [self.verdict]),
        ]
        if self._outcome.choice is not None:
            lines += [f"Choice: {self.choice}.", *self._cautions()]
        return "\n".join(lines)
