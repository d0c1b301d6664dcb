"""Train on a sample of a large table, and correct the scores for what was left out."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..tables.dataset import Dataset
from .model_step import ModelStep, if_estimator_has


class ThinnedStep(ModelStep):
    """A `ModelStep` that is given only a share of each class.

    `kept` holds the shares of the negatives and of the positives. They are the same
    in every fit, so that all the fits score on one scale. The odds of `positive` are
    multiplied by `odds`, which undoes the change of prevalence (Elkan, 2001).
    """

    def __init__(
        self,
        estimator: Any,
        pos_label: Hashable | None = None,
        weighted: bool = False,
        kept: tuple[float, float] = (1, 1),
        odds: float = 1,
        positive: Hashable = 1,
        random_state: int = 0,
    ) -> None:
        super().__init__(estimator, pos_label, weighted)
        self.kept = kept
        self.odds = odds
        self.positive = positive
        self.random_state = random_state

    @property
    def _weights(self) -> Any:
        return np.where(self.classes_ == self.positive, self.odds, 1)

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> Any:
        weighted = super().predict_proba(X) * self._weights
        return weighted / weighted.sum(axis=1, keepdims=True)

    @if_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        first, second = self._weights
        return super().decision_function(X) + math.log(second / first)


def training_rows(pipeline: Any, data: Dataset) -> Dataset:
    """Return the rows that a candidate's pipeline is to be fitted on."""
    if not isinstance(step := pipeline[-1], ThinnedStep):
        return data
    return data.sample(step.kept, step.random_state)
