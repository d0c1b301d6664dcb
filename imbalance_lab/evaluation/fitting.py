"""Fit a candidate's pipeline and score with it: the one way, for folds and for use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from ..resampling.stages import SYNTHETIC
from ..resampling.table_sampler import TableSampler
from ..tables.dataset import Dataset
from ..validation.scores import as_scores
from .inner_splits import keep_groups_together

Scores = NDArray[np.float64]

_BATCH = 20_000


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


@contextmanager
def repeatably() -> Iterator[None]:
    """Make sums and tied neighbours come out alike for any number of cores."""
    # Weights are passed by name, which routing would want requested.
    with _thread_pools().limit(limits=1), config_context(enable_metadata_routing=False):
        yield


def _fit_with_weights(pipeline: Any, X: Any, y: Any, weights: Any) -> Any:
    """Fit step by step, since a pipeline does not take weights through a sampler.

    A copy has its source's weight, and a synthetic row the mean of its class.
    """
    for _, step in pipeline.steps[:-1]:
        if isinstance(step, TableSampler):
            means = pd.Series(weights).groupby(y).mean()
            X, y, origin = step.traced(X, y)
            weights = np.where(origin == SYNTHETIC, means.reindex(y), weights[origin])
        elif step not in (None, "passthrough"):
            X = step.fit_transform(X, y)
    pipeline[-1].fit(X, y, sample_weight=weights)
    return pipeline


def fitted(pipeline: Any, data: Dataset) -> Any:
    """Fit a copy of a pipeline."""
    pipeline = clone(pipeline)
    if data.groups is not None:
        keep_groups_together(pipeline, data)
    with repeatably():
        if data.weights is None:
            return pipeline.fit(data.features, data.labels)
        return _fit_with_weights(pipeline, data.features, data.labels, data.weights)


def in_batches(method: Callable[[Any], Any], X: Any) -> Any:
    """Call a model on some rows at a time, since one-hot columns take much memory."""
    starts = range(0, X.shape[0], _BATCH)
    return np.concatenate([method(X[start : start + _BATCH]) for start in starts])


def positive_scores(model: Any, X: Any, pos_label: Any) -> Scores:
    """Return scores that rise with the positive class, whichever that is."""
    column = model.classes_.tolist().index(pos_label)
    if hasattr(model, "predict_proba"):
        scores = in_batches(model.predict_proba, X)[:, column]
    else:
        scores = in_batches(model.decision_function, X) * (1 if column else -1)
    return as_scores(scores, "The model's score").astype(np.float64)
