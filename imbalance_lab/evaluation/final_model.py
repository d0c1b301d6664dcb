"""The delivered model: a candidate fitted on every row, with its threshold."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.utils.validation import check_is_fitted

from ..tables.dataset import Dataset
from ..validation.features import as_frame
from .candidates import fitted, positive_scores
from .model_step import if_estimator_has


def _is_text(values: pd.Series) -> bool:
    return any(isinstance(value, str) for value in values.unique())


class FinalModel(FixedThresholdClassifier):  # type: ignore[misc]
    """Checks new rows, scores them with a candidate's pipeline, and flags them."""

    def fit(self, X: Any, y: ArrayLike) -> "FinalModel":
        return self.fit_dataset(Dataset.of(X, y, None, self.pos_label))

    def fit_dataset(self, data: Dataset) -> "FinalModel":
        self.has_names_ = data.has_names
        self.is_text_ = {name: _is_text(c) for name, c in data.features.items()}
        self.estimator_ = fitted(self.estimator, data)
        return self

    def _checked(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        columns = list(self.is_text_)
        if isinstance(X, pd.DataFrame) and self.has_names_:
            if absent := [name for name in columns if name not in X]:
                raise ValueError(f"X lacks the columns {absent} that the model needs.")
            X = X[columns]
        rows = as_frame(X)
        if rows.shape[1] != len(columns):
            raise ValueError(
                f"X has {rows.shape[1]} columns, but the model needs {len(columns)}."
            )
        rows = rows.set_axis(columns, axis=1)
        for name, was_text in self.is_text_.items():
            if rows[name].notna().any() and was_text != _is_text(rows[name]):
                kind = "text" if was_text else "numbers"
                raise ValueError(
                    f"Column {name!r} held {kind} in training, but does not now."
                )
        return rows

    def predict(self, X: Any) -> Any:
        flags = positive_scores(self, X, self.pos_label) >= self.threshold
        column = self.classes_.tolist().index(self.pos_label)
        return self.classes_[np.where(flags, column, 1 - column)]

    @if_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(self._checked(X))

    @if_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        return self.estimator_.decision_function(self._checked(X))
