"""`Candidate`: a name and a pipeline. What is cross-validated is what is refitted."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from imblearn import FunctionSampler
from imblearn.pipeline import Pipeline
from numpy.typing import NDArray
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from ..resampling.stages import synthesises
from ..resampling.strategies import Strategy
from ..resampling.table_sampler import TableSampler, check_declared_categories
from ..tables.dataset import Dataset
from ..validation.scores import as_scores
from . import pipelines
from .model_step import ModelStep
from .preparation import AsArray, FillGaps, OneHot, Prepare

Steps = list[tuple[str, Any]]


@dataclass(frozen=True, eq=False)
class Candidate:
    """An unfitted pipeline of preparation, sampler and model; or why there is none."""

    name: str
    pipeline: Any
    refusal: str = ""


def _sampling(strategy: Strategy, data: Dataset, **options: Any) -> Steps:
    if not strategy.samplers:
        return []
    return [("sample", TableSampler(strategy.samplers, data.pos_label, **options))]


def _ahead_of_model(strategy: Strategy, data: Dataset) -> Steps:
    """Prepare the rows for a bare classifier."""
    if any(isinstance(sampler, FunctionSampler) for sampler in strategy.samplers):
        steps = [*_sampling(strategy, data), ("prepare", Prepare())]  # in real units
    else:
        steps = [("prepare", Prepare()), *_sampling(strategy, data, scale=False)]
    return [*steps, ("encode", OneHot())]


def _ahead_of_pipeline(estimator: Any, strategy: Strategy, data: Dataset) -> Steps:
    """Leave a pipeline its caller's columns and units."""
    codes = pipelines.encoded_columns(estimator, data.features)
    if any(map(synthesises, strategy.samplers)):
        pipelines.check_selectors(estimator, data.features, codes)
    steps = _sampling(strategy, data, categorical=codes)
    if not pipelines.handles_gaps(estimator):
        steps.insert(0, ("fill", FillGaps(codes)))
    return steps if data.has_names else [*steps, ("array", AsArray())]


def make_candidate(
    name: str, estimator: Any, strategy: Strategy, data: Dataset
) -> Candidate:
    """Join a model and a strategy. It looks at column types, and learns nothing."""
    try:
        check_declared_categories(strategy.samplers, data.features)
        if pipelines.has_pipeline(estimator):
            steps = _ahead_of_pipeline(estimator, strategy, data)
        else:
            steps = _ahead_of_model(strategy, data)
    except ValueError as error:
        if strategy.is_plain:
            raise
        return Candidate(name, None, str(error))
    model = ModelStep(estimator, strategy.weighted)
    return Candidate(name, Pipeline([*steps, ("model", model)]))


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def one_thread() -> Any:
    """Make sums and tied neighbours come out alike for any number of cores."""
    return _thread_pools().limit(limits=1)


def fitted(pipeline: Any, data: Dataset) -> Any:
    """Fit a copy of a candidate's pipeline. Every fold and the final model use this."""
    with one_thread():
        return clone(pipeline).fit(data.features, data.labels)


def positive_scores(model: Any, X: Any, pos_label: Any) -> NDArray[np.float64]:
    """Return scores that rise with the positive class, whichever that is."""
    column = model.classes_.tolist().index(pos_label)
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(X)[:, column]
    else:
        scores = model.decision_function(X) * (1 if column else -1)
    return as_scores(scores).astype(np.float64)
