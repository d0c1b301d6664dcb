"""`audit`: what any model's scores are worth, on rows whose labels are known."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..metrics.goals import Goal, MaxF, check_goal
from ..metrics.intervals import Interval, check_two_of_each
from ..metrics.margins import constraint_of
from ..metrics.truth import Truth, negative_weight
from ..tables.row_costs import check_known_beforehand, row_costs
from ..validation.amounts import as_weights
from ..validation.labels import Mask, as_vector, check_same_length, label_codes
from ..validation.scores import as_scores, check_probabilities, labelled_scores
from ..validation.wording import option, percent
from . import rule
from .choosing import chosen
from .decisions import Decisions
from .measures import METRICS, Measures
from .paired import paired_table
from .probabilities import calibration_table, doubt_about_probabilities
from .segments import as_segments, by_segment
from .worth import per_thousand, workload_table

_TOO_GOOD = 0.995  # AUC


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """What `audit` measured. :ref:`audit-measures` defines each row.

    Attributes
    ----------
    segments
        The rows of `metrics` under each value of ``by``, or None. ``too_small`` marks a
        segment with under 20 rows of a class, and ``note`` explains a missing cell.
    against
        The ``difference`` from the second score, with its 95% interval and ``pvalue``,
        or None. For ``recall``, each flags the share ``flagged``, its highest first.
    threshold
        The threshold that was given or chosen, or None if flags were given.
    goal
        What ``goal_value`` measures.
    weighting
        How the rows are weighted, if they are.
    """

    segments: pd.DataFrame | None
    against: pd.DataFrame | None
    threshold: float | None
    goal: Goal
    weighting: list[str]
    _figures: pd.DataFrame
    _rows: Decisions
    _measures: Measures

    @property
    def metrics(self) -> pd.DataFrame:
        """Each measure's ``estimate``, and its 95% interval: ``low`` to ``high``."""
        return self._figures.loc[METRICS]

    @property
    def notes(self) -> dict[str, str]:
        """Why each missing row of `metrics` is missing."""
        missing = self.metrics.index[self.metrics["estimate"].isna()]
        return {name: self._measures.why_missing(name, self._rows) for name in missing}

    @property
    def rows(self) -> int:
        """How many rows were judged."""
        return len(self._rows.truth)

    @property
    def positives(self) -> int:
        """How many of them are positive."""
        return int(self._rows.truth.positive.sum())

    @property
    def chose_threshold(self) -> bool:
        """Whether the threshold was chosen here."""
        return self._rows.final_flags is not None

    @property
    def is_usable(self) -> bool:
        """Whether the scores clearly beat guessing."""
        return bool(self._figures["low"]["roc_auc"] > 0.5)

    @property
    def rule(self) -> str:
        """Which rows are flagged, in words."""
        if self.threshold is None:
            return "The flags were given with the scores."
        if not self.chose_threshold:
            return f"The rows that score {self.threshold:.15g} or more are flagged."
        seen = self._rows.truth.priority(self._rows.scores)
        return rule.flagging_rule(self.threshold, seen, self.goal)

    @cached_property
    def per_thousand(self) -> pd.DataFrame:
        """The same table as `Comparison.per_thousand`."""
        return per_thousand(self._figures, self._rows.truth, self.goal)

    @cached_property
    def workload(self) -> pd.DataFrame:
        """The same table as `Comparison.workload`."""
        return workload_table(self._rows.truth.ranking(self._rows.scores))

    @cached_property
    def calibration(self) -> pd.DataFrame | None:
        """The scores' `reliability_table`, or None unless they are from 0 to 1."""
        return calibration_table(self._rows.truth, self._rows.scores)

    @cached_property
    def _doubt(self) -> str:
        return doubt_about_probabilities(self._rows.truth, self._rows.scores)

    @property
    def gives_probabilities(self) -> bool:
        """Whether the scores can be read as probabilities."""
        return not self._doubt

    def _about_the_ranking(self) -> str:
        auc = Interval(*self._figures.T["roc_auc"])
        if auc.high < 0.5:
            return (
                f"High scores go with negatives: the AUC is {auc.estimate:.2f}. The "
                "scores may be those of the other class."
            )
        if auc.estimate >= _TOO_GOOD:
            return (
                f"An AUC of {auc.estimate:.3f} is rare. Check that the model was not "
                "trained on these rows, and that no feature holds the answer."
            )
        if self.is_usable and self._figures["low"]["lift"] <= 1:
            is_worse = self._figures["high"]["lift"] < 1
            how = "fewer" if is_worse else "not clearly more"
            return f"The flags catch {how} positives than rows picked at random."
        return rule.no_skill(auc)

    def _about_the_goal(self) -> str:
        estimate, budget = self._figures["estimate"], self.goal.budget
        if constraint := constraint_of(self.goal):
            rate, minimum = constraint
            if estimate[rate] < minimum:
                return f"The {rate} is below its minimum of {minimum:g}."
        if budget and not self.chose_threshold and estimate["flagged"] > budget:
            return (
                f"{percent(estimate['flagged'])} of the rows are flagged: over budget."
            )
        return rule.cheaper_without_model(self.per_thousand)

    @property
    def cautions(self) -> list[str]:
        """What makes the figures doubtful, or the rule a poor one."""
        found = [
            self._about_the_ranking(),
            self._about_the_goal(),
            rule.few_positives(self.positives),
            self._doubt,
        ]
        return list(filter(None, found))

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"{self.rows:,} rows, {self.positives:,} of them positive. {self.rule}",
                self.metrics.to_string(float_format="{:.3f}".format, na_rep="-"),
                *(f"{name}: {why}." for name, why in self.notes.items()),
                *self.cautions,
            ]
        )


def _as_flags(flags: ArrayLike) -> Mask:
    codes, values = label_codes(as_vector(flags, "flags"), "flags")
    if strangers := [value for value in values if value not in (0, 1)]:
        raise ValueError(f"The flags must be 0 or 1, but one is {strangers[0]!r}.")
    return np.array(values, dtype=bool)[codes]


def _check_rule(threshold: object, flags: object) -> None:
    if threshold is None:
        return
    if flags is not None:
        raise ValueError("Give a threshold or flags, but not both.")
    if not isinstance(threshold, Real) or math.isnan(threshold):
        raise ValueError(
            f"{option('threshold').rstrip('=')} must be a number, got {threshold!r}."
        )


def audit(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | None = None,
    flags: ArrayLike | None = None,
    goal: Goal = MaxF(),
    by: ArrayLike | None = None,
    against: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    prevalence: float | None = None,
    pos_label: Hashable | None = None,
) -> Audit:
    """Judge any model's scores: ranking, calibration, and the result of flagging.

    Use rows that the model was not trained on.

    Parameters
    ----------
    threshold, flags
        Which rows are flagged: those that score at least this, or those marked 1. With
        neither, a threshold is chosen for `goal`, and each fifth of the rows is judged
        at the threshold that the other rows chose.
    by
        A segment for each row, such as its region.
    against
        A second score for each row, to compare with.
    groups
        A subject for each row. The intervals allow for a subject's rows being alike.
    sample_weight, prevalence
        As in `compare`.

    Examples
    --------
    >>> y, score = [0, 0, 0, 0, 1, 0, 1, 1], [0.1, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9]
    >>> lab.audit(y, score, threshold=0.5).metrics.loc[["recall", "mcc"]].round(2)
            estimate   low  high
    recall      0.67  0.17  0.96
    mcc         0.47 -0.18  0.83
    """
    check_goal(goal)
    _check_rule(threshold, flags)
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    weights = None if sample_weight is None else as_weights(sample_weight, positive)
    truth = Truth(positive, weights, row_costs(goal.row_prices, None, len(scores)))
    factor = negative_weight(positive, weights, prevalence)
    truth = truth.with_negatives_times(factor)
    kept = slice(None) if weights is None else weights > 0

    def paired(name: str, values: Any) -> Any:
        check_same_length(y_true=len(positive), **{name: len(values)})
        return values[kept]

    segments = None if by is None else as_segments(by, len(positive))[kept]
    other = (
        None if against is None else paired("against", as_scores(against, "against"))
    )
    units = None
    if groups is not None:
        units = paired("groups", label_codes(as_vector(groups, "groups"), "groups")[0])
    truth, scores = truth.take(kept), scores[kept]
    check_two_of_each(*np.bincount(truth.positive)[::-1])

    if flags is not None:
        rows = Decisions(truth, scores, paired("flags", _as_flags(flags)), units)
    elif threshold is not None:
        rows = Decisions(truth, scores, scores >= threshold, units)
    else:
        if truth.costs is not None:
            check_probabilities(scores)
            check_known_beforehand(goal, truth.costs, truth.positive)
        threshold, rows = chosen(truth, scores, units, goal)
    measures = Measures.of(goal, scores, threshold)
    figures = measures.measure(rows)
    if prevalence is not None:
        figures.loc["prevalence"] = prevalence  # it was given, and not estimated
    return Audit(
        None if segments is None else by_segment(rows, segments, measures),
        None if other is None else paired_table(rows, other),
        threshold,
        goal,
        rule.weighting(weights is not None, factor, truth.mean(truth.positive)),
        figures,
        rows,
        measures,
    )
