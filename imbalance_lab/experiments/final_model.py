"""A strategy and an estimator as one scikit-learn classifier that takes raw rows."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ..inputs.features import as_frame
from ..inputs.labels import label_array
from .fitting import Learner
from .strategies import Strategy


class StrategyClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Prepares, resamples and fits exactly as each fold of a comparison does."""

    def __init__(self, estimator: Any, strategy: Strategy, pos_label: Hashable) -> None:
        self.estimator = estimator
        self.strategy = strategy
        self.pos_label = pos_label

    def fit(self, X: Any, y: ArrayLike) -> "StrategyClassifier":
        self.learner_ = Learner.of(
            self.estimator, self.pos_label, takes_frame=isinstance(X, pd.DataFrame)
        )
        training = self.learner_.training_set(as_frame(X), label_array(y))
        self.encoding_ = training.encoding
        self.model_ = self.learner_.fit(training, self.strategy)
        self.classes_ = self.model_.classes_
        return self

    def _prepared(self, X: Any) -> Any:
        check_is_fitted(self)
        columns = self.encoding_.columns
        if isinstance(X, pd.DataFrame) and self.learner_.takes_frame:
            if len(absent := columns.difference(X.columns, sort=False)):
                raise ValueError(
                    f"X lacks the columns {absent.tolist()}, which the model needs."
                )
            X = X[columns]
        rows = as_frame(X)
        if rows.shape[1] != len(columns):
            raise ValueError(
                f"X has {rows.shape[1]} columns, but the model needs {len(columns)}."
            )
        rows = rows.set_axis(columns, axis=1)
        self.encoding_.check_kinds(rows)
        return self.learner_.prepare(self.encoding_, rows)

    def predict(self, X: Any) -> Any:
        return self.model_.predict(self._prepared(X))

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self.model_.predict_proba(self._prepared(X))

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self.model_.decision_function(self._prepared(X))
