"""`Decisions`: rows with their scores and flags, and the truth about them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..metrics.jackknife import design_effect
from ..metrics.truth import Truth
from ..tables.dataset import Ids
from ..validation.labels import Mask


@dataclass(frozen=True, eq=False)
class Decisions:
    """No row had a say in its own score, or in its entry in `flags`."""

    truth: Truth
    scores: NDArray[Any]
    flags: Mask
    units: Ids | None = None  # rows with one number are not independent
    final_flags: Mask | None = None  # at a threshold that all of these rows chose

    def take(self, rows: Any) -> "Decisions":
        units, final = (
            None if each is None else each[rows]
            for each in (self.units, self.final_flags)
        )
        truth = self.truth.take(rows)
        return Decisions(truth, self.scores[rows], self.flags[rows], units, final)

    @cached_property
    def fewest(self) -> int:
        """The rows of the rarer class."""
        positives = int(np.count_nonzero(self.truth.positive))
        return min(positives, len(self.truth) - positives)

    @cached_property
    def design_effect(self) -> float:
        if self.units is None or not self.fewest:
            return 1.0
        return design_effect(self.truth.positive, self.scores, self.units)
