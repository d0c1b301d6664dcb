"""Convert format 1, the pickle of `Comparison.refit` in version 0.1."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd
from imblearn.pipeline import Pipeline
from sklearn.base import clone

from ...resampling.encoding import Encoding
from ...resampling.table_sampler import TableSampler
from ...validation.features import MOST_CATEGORIES, distinct_values
from ..final_model import FinalModel, forget_sampled_rows
from ..model_step import ModelStep
from ..new_rows import Column, Layout
from ..pipelines import used_columns
from ..preparation import AsArray, FillGaps, OneHot, Prepare

_PACKAGE = "imbalance_lab.experiments"
_CLASSES = {
    "encoding": "Encoding",
    "final_model": "StrategyClassifier",
    "fitting": "Learner",
    "strategies": "Strategy",
}


class _Record:
    """Receives the attributes of an object whose class no longer exists."""


def _unpickled(path: Path) -> Any:
    modules = {_PACKAGE: ModuleType(_PACKAGE)}
    for module, name in _CLASSES.items():
        stand_in = modules[f"{_PACKAGE}.{module}"] = ModuleType(module)
        setattr(stand_in, name, _Record)
    sys.modules.update(modules)
    try:
        return joblib.load(path)  # it reads pickle's files as well as its own
    except OSError:
        raise
    except Exception as error:
        raise ValueError(
            f"{path.name} cannot be read as a pickled model: {error!r}. It needs the "
            "libraries, and any modules of your own, with which it was made."
        ) from error
    finally:
        for name in modules:
            del sys.modules[name]


def _encoding(old: Any) -> Encoding:
    return Encoding(
        list(old.numeric),
        list(old.categories),
        [distinct_values(pd.Series(seen)) for seen in old.categories.values()],
        old.medians,
        getattr(old.scaler, "mean_", np.empty(0)),
        getattr(old.scaler, "scale_", np.empty(0)),
    )


def _layout(old: Any, encoding: Encoding) -> Layout:
    """Format 1 kept no shares of gaps or categories, so those go unchecked."""
    typical = np.array(
        [encoding.medians, encoding.means, encoding.means + encoding.scales]
    )
    seen = dict(zip(encoding.numeric, typical.T.tolist(), strict=True))
    for name, values in zip(encoding.categorical, encoding.categories, strict=True):
        seen[name] = [value for value in values if value is not None]
    types = {name: values.dtype for name, values in old.encoding_.categories.items()}
    empty = pd.DataFrame(columns=old.encoding_.columns, dtype=float).astype(types)
    used, columns = used_columns(old.estimator, empty), []
    for name in empty:
        values, is_text = seen[name], any(isinstance(v, str) for v in seen[name])
        shares = [0.0] * len(values) if name in types else None
        if name not in used or used[name]:
            values, shares = [""] if name in used else [], None
        elif len(values) > MOST_CATEGORIES:
            values, shares = values[:1], None
        dtype = empty[name].dtype
        order = (
            dtype.categories.tolist()
            if isinstance(dtype, pd.CategoricalDtype) and shares
            else None
        )
        columns.append(Column(name, is_text, 0, values, shares, str(dtype), order))
    return Layout(
        "frame" if old.learner_.takes_frame else "array", len(columns), columns
    )


def _pipeline(old: Any, encoding: Encoding) -> Any:
    """Assemble, from the fitted pieces, the steps that the old model took."""
    learner = old.learner_
    codes = encoding.categorical if learner.has_pipeline else []
    sampler = TableSampler(
        old.strategy.stages, old.pos_label, codes, learner.has_pipeline
    )
    sampling: list[Any] = [("sample", sampler)] if old.strategy.stages else []
    if not learner.has_pipeline:
        prepare = Prepare()
        prepare.encoding_ = encoding
        steps = [("prepare", prepare), *sampling, ("encode", OneHot())]
    else:
        fill = FillGaps(codes)
        fill.columns_, fill.medians_ = encoding.numeric, encoding.medians
        steps = sampling if learner.handles_gaps else [("fill", fill), *sampling]
        steps += [] if learner.takes_frame else [("array", AsArray())]
    model = ModelStep(old.estimator, None, old.strategy.weighted)
    model.estimator_, model.classes_ = old.model_, old.classes_
    return Pipeline([*steps, ("model", model)])


def upgraded(path: Path) -> FinalModel:
    """Read a format 1 file. It is a pickle, so reading it runs any code in it."""
    stored = _unpickled(path)
    if type(getattr(stored, "estimator_", None)) is not _Record:
        raise ValueError(
            f"{path.name} holds a {type(stored).__name__}, not a model from version "
            "0.1's Comparison.refit."
        )
    old = stored.estimator_
    encoding = _encoding(old.encoding_)
    pipeline = _pipeline(old, encoding)
    model = FinalModel(
        clone(pipeline), threshold=stored.threshold, pos_label=stored.pos_label
    )
    model.estimator_, model.layout_ = pipeline, _layout(old, encoding)
    model.transform_output_, model.flagged_, model.schema_ = "default", None, None
    forget_sampled_rows(pipeline)
    return model
