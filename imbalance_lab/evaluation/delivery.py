"""`Delivery`: a final model, with what is known of its threshold."""

from dataclasses import dataclass

import numpy as np

from ..metrics.confusion import Confusion
from ..metrics.thresholds import flag
from .final_model import FinalModel
from .fitting import Scores
from .tuning import HeldOut, is_like_new_rows, own_result


@dataclass(frozen=True, eq=False)
class Delivery:
    """A final model, the rows that set its threshold, and its own scores for them."""

    model: FinalModel
    tuning: HeldOut
    own: Scores

    @property
    def counts(self) -> Confusion:
        model = self.model
        return own_result(self.tuning, self.own, model.threshold, model.budget)

    def differs_from(self, share: float) -> bool:
        """Say whether the model clearly flags another share of the rows.

        With a few large ties, folds can fall on different sides of one, and then their
        mean describes no model.
        """
        flags = flag(self.own, self.model.threshold, self.model.budget)
        near = max(share / 5, 3 * np.sqrt(share / len(flags)))
        is_far = abs(flags.mean() - share) > near
        return bool(is_far and is_like_new_rows(self.tuning, self.own))
