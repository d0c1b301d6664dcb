"""The delivered model: a candidate fitted on every row, with its threshold."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn import config_context, get_config
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import assert_all_finite, get_tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ..metrics.thresholds import flag
from ..metrics.truth import priority
from ..tables.dataset import Dataset
from ..tables.row_costs import row_costs
from ..tables.schema import Schema
from ..validation.estimators import fitted_parts
from ..validation.features import is_frame
from .column_checks import checked
from .fitting import Scores, fitted, positive_scores
from .model_step import ModelStep, if_estimator_has
from .new_rows import Layout
from .pipelines import without_unread_dates
from .preparation import FillGaps, Prepare, Step
from .thinning import training_rows


def callers_part(pipeline: Any) -> Any:
    """Return the steps of a candidate's pipeline that the caller made."""
    return Pipeline(
        [
            (name, step.estimator if isinstance(step, ModelStep) else step)
            for name, step in pipeline.steps
            if not isinstance(step, Step) and name != "sample"
        ]
    )


def forget_sampled_rows(model: Any) -> None:
    """Empty the fitted samplers: they hold training rows, and scoring skips them."""
    for part in list(fitted_parts(model)):
        if hasattr(part, "fit_resample"):
            for name in list(vars(part)):
                if name.endswith("_") and not name.endswith("_in_"):
                    delattr(part, name)


class FinalModel(FixedThresholdClassifier):  # type: ignore[misc]
    """What `Comparison.refit` returns: a classifier with its threshold built in.

    It takes rows as `compare` did, matches a data frame's columns by name, and
    answers in your own labels. It refuses a column that is newly empty, or whose
    categories are mostly unknown or renamed, and warns with a count of a few.

    Attributes
    ----------
    threshold
        Rows whose score for `pos_label` is at least this are flagged.
    budget
        With `FlagAtMost`, the largest share of its rows that one call of ``predict``
        flags, though it may always flag one. The highest scores come first, then the
        earliest rows. Set it to None to score a few rows at a time.
    costs
        With costs from a column, the price or the column's name for a false alarm and
        for a miss. ``predict`` then needs that column; see :ref:`row-costs`.
    flagged_
        The share of new rows that it is expected to flag, or None if that is unknown.
    estimator_
        The fitted pipeline. Your own estimator is ``estimator_[-1].estimator_``.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        threshold: float = 0.5,
        pos_label: Hashable | None = None,
        budget: float | None = None,
        costs: tuple[float | str, float | str] | None = None,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.pos_label = pos_label
        self.budget = budget
        self.costs = costs

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None
    ) -> "FinalModel":
        """Fit the pipeline again, on other rows. The threshold stays as it is."""
        if sparse.issparse(X) and not get_tags(self).input_tags.sparse:
            raise ValueError("X is sparse, but this model was made for a dense table.")
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        if (kind := type_of_target(y, "y", raise_unknown=True)) != "binary":
            raise ValueError(
                f"Only binary classification is supported, but y is {kind}."
            )
        X = without_unread_dates(X, [callers_part(self.estimator)])[0]
        return self.fit_dataset(Dataset.of(X, y, groups, self.pos_label))

    def fit_dataset(self, data: Dataset) -> "FinalModel":
        self.layout_ = Layout.of(data, callers_part(self.estimator))
        self.flagged_: float | None = None
        self.schema_: Schema | None = None  # `save_model` sets it
        self.transform_output_ = get_config()["transform_output"]
        self.estimator_ = fitted(self.estimator, training_rows(self.estimator, data))
        forget_sampled_rows(self.estimator_)
        return self

    @property
    def n_features_in_(self) -> int:
        return self.layout_.width

    @property
    def feature_names_in_(self) -> Any:
        if self.layout_.form != "frame":
            raise AttributeError("The training rows had no column names.")
        return np.array([column.name for column in self.layout_.columns], dtype=object)

    def unchecked_scores(self, rows: Any) -> Scores:
        """Score rows that are already in the training rows' layout."""
        with config_context(transform_output=self.transform_output_):
            return positive_scores(self.estimator_, rows, self.pos_label)

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        if self.schema_ is not None and is_frame(X):
            X = self.schema_(X)
        return checked(self.layout_, X)

    def _answer(self, method: str, X: Any) -> Any:
        rows = self._rows(X)
        with config_context(transform_output=self.transform_output_):
            return getattr(self.estimator_, method)(rows)

    def predict(self, X: Any) -> Any:
        """Return each row's predicted label."""
        scores = self.unchecked_scores(self._rows(X))
        costs = row_costs(self.costs, X, len(scores))
        flags = flag(priority(scores, costs), self.threshold, self.budget)
        column = self.classes_.tolist().index(self.pos_label)
        return self.classes_[np.where(flags, column, 1 - column)]

    @if_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> Any:
        """Return a column of scores for each of ``classes_``."""
        return self._answer("predict_proba", X)

    @if_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        """Return scores that rise with the second of ``classes_``."""
        return self._answer("decision_function", X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.sparse = not any(
            isinstance(step, Prepare | FillGaps) for _, step in self.estimator.steps
        )
        return tags
