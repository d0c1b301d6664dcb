"""Fit the caller's estimator under one strategy, and score new rows with it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from ..inputs.labels import Mask
from .encoding import Encoding
from .pipelines import check_selectors, encoded_columns, handles_gaps, has_pipeline
from .sampling import TrainingSet
from .strategies import Strategy


def _weighted(model: Any, y: NDArray[Any]) -> dict[str, Any]:
    """Balance the classes' weights; return any arguments that `fit` then needs."""
    last, prefix = model, ""
    while isinstance(last, Pipeline):
        name, last = last.steps[-1]
        prefix += f"{name}__"
    if "class_weight" in last.get_params(deep=False):
        last.set_params(class_weight="balanced")
    elif has_fit_parameter(last, "sample_weight"):
        return {f"{prefix}sample_weight": compute_sample_weight("balanced", y)}
    elif names := [n for n in last.get_params() if n.endswith("__class_weight")]:
        last.set_params(**dict.fromkeys(names, "balanced"))
    else:
        raise ValueError(
            f"{type(last).__name__} accepts neither class_weight nor sample_weight."
        )
    return {}


@dataclass(frozen=True, eq=False)
class Learner:
    """The caller's estimator, and the form in which it takes its rows.

    A bare classifier gets filled, scaled, one-hot rows. One that has a pipeline
    prepares rows itself, so it gets the caller's columns and units.
    """

    estimator: Any
    pos_label: Hashable
    has_pipeline: bool
    handles_gaps: bool
    takes_frame: bool

    @classmethod
    def of(cls, estimator: Any, pos_label: Hashable, *, takes_frame: bool) -> "Learner":
        is_piped = has_pipeline(estimator)
        keeps_gaps = is_piped and handles_gaps(estimator)
        return cls(estimator, pos_label, is_piped, keeps_gaps, takes_frame)

    def training_set(self, frame: pd.DataFrame, y: NDArray[Any]) -> TrainingSet:
        """Learn the encoding, taking the pipeline's word for what is a category."""
        return TrainingSet(frame, y, encoded_columns(self.estimator, frame))

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def prepare(self, encoding: Encoding, rows: pd.DataFrame) -> Any:
        """Put raw rows in the estimator's form, using only what training taught."""
        if not self.has_pipeline:
            return encoding.one_hot(encoding.coded(rows))
        if not self.handles_gaps and rows[encoding.numeric].isna().any(axis=None):
            rows = rows.copy()
            rows[encoding.numeric] = encoding.filled_numbers(rows)
        return rows if self.takes_frame else rows.to_numpy()

    def fit(self, training: TrainingSet, strategy: Strategy) -> Any:
        """Resample or weight the training set, and fit a copy of the estimator."""
        rows = training.after(strategy.stages)
        if self.has_pipeline:
            frame = training.in_callers_units(rows, with_gaps=self.handles_gaps)
            check_selectors(self.estimator, training.frame, frame)
            X = self.prepare(training.encoding, frame)
        else:
            X = training.encoding.one_hot(rows.coded)
            X = X.copy() if X is rows.coded else X  # a model may edit its rows
        model = clone(self.estimator)
        options = _weighted(model, rows.y) if strategy.weighted else {}
        return model.fit(X, rows.y, **options)

    def scores(self, model: Any, X: Any) -> NDArray[np.float64]:
        """Return scores that rise with the positive class, whichever that is."""
        column = list(model.classes_).index(self.pos_label)
        if self.gives_probabilities:
            return np.asarray(model.predict_proba(X)[:, column], dtype=np.float64)
        return np.asarray(
            model.decision_function(X) * (1 if column else -1), dtype=np.float64
        )

    def flags(self, model: Any, X: Any) -> Mask:
        """Return the estimator's own decisions."""
        return np.asarray(model.predict(X) == self.pos_label)
