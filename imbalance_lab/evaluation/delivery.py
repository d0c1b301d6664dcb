"""`Delivery`: a final model, with what is known of its threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..metrics.confusion import Confusion
from ..metrics.goals import Goal
from ..metrics.weighting import effective_count
from ..tables.dataset import Dataset
from ..validation.labels import Mask
from .crossfit import Scored
from .final_model import FinalModel
from .fitting import Scores, repeatably
from .tuning import HeldOut, is_like_new_rows, own_flags, tuned_threshold


@dataclass(frozen=True, eq=False)
class Delivery:
    """A final model, the rows that set its threshold, and its own scores for them."""

    model: FinalModel
    tuning: HeldOut
    own: Scores

    @classmethod
    def of(cls, scored: Scored, data: Dataset, goal: Goal) -> "Delivery":
        """Fit a candidate on all the rows, and set its threshold."""
        tuning = scored.held_out(*scored.plan.final)
        model = FinalModel(
            scored.candidate.pipeline,
            pos_label=data.pos_label,
            budget=goal.budget,
            costs=goal.row_prices,
        ).fit_dataset(data)
        with repeatably():
            own = model.unchecked_scores(data.take(tuning.rows).features)
        model.threshold = tuned_threshold(goal, tuning, own)
        return cls(model, tuning, own)

    @cached_property
    def flags(self) -> Mask:
        model = self.model
        return own_flags(self.tuning, self.own, model.threshold, model.budget)

    @property
    def counts(self) -> Confusion:
        return self.tuning.truth.counts(self.flags)

    def differs_from(self, share: float) -> bool:
        """Say whether the model clearly flags another share of the rows.

        With a few large ties, folds can fall on different sides of one, and then their
        mean describes no model.
        """
        truth = self.tuning.truth
        flags = truth.flags(self.own, self.model.threshold, self.model.budget)
        near = max(share / 5, 3 * np.sqrt(share / effective_count(truth.each)))
        is_far = abs(truth.mean(flags) - share) > near
        return bool(is_far and is_like_new_rows(self.tuning, self.own))
