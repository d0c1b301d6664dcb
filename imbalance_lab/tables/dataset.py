"""`Dataset`: checked rows, and all that is known of each."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ..metrics.truth import Truth, negative_weight
from ..validation.amounts import Amounts, as_weights
from ..validation.features import as_features, is_documents, is_frame
from ..validation.labels import (
    Mask,
    as_vector,
    check_same_length,
    label_array,
    label_codes,
    rare_positive,
)

Ids = NDArray[np.intp]
Form = Literal["frame", "array", "documents", "sparse"]


def form_of(X: Any) -> Form:
    if sparse.issparse(X):
        return "sparse"
    if is_frame(X):
        return "frame"
    return "documents" if is_documents(X) else "array"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features, which rows are positive, the two classes' names, and any groups."""

    features: Any
    positive: Mask
    classes: NDArray[Any]  # the negative one first
    groups: Ids | None
    form: Form  # what the caller passed, which is what a pipeline of theirs expects
    weights: Amounts | None = None  # for training and for testing
    negative_weight: float = 1  # for testing alone: it restores the real prevalence
    costs: Amounts | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        pos_label: Hashable | None = None,
        sample_weight: ArrayLike | None = None,
        prevalence: float | None = None,
    ) -> "Dataset":
        """Check a caller's rows. The rarer class is positive unless told."""
        positive = rare_positive(y, pos_label)[1]
        features = as_features(X, takes_dates=is_frame(X))
        check_same_length(X=features.shape[0], y=len(positive))
        classes = label_array(y)[[positive.argmin(), positive.argmax()]]
        ids = None
        if groups is not None:
            ids = label_codes(as_vector(groups, "groups"), "groups")[0]
            check_same_length(X=len(positive), groups=len(ids))
        weights = None if sample_weight is None else as_weights(sample_weight, positive)
        factor = negative_weight(positive, weights, prevalence)
        return cls(features, positive, classes, ids, form_of(X), weights, factor)

    def __len__(self) -> int:
        return len(self.positive)

    @property
    def pos_label(self) -> Any:
        return self.classes.tolist()[1]

    @property
    def labels(self) -> NDArray[Any]:
        """Each row's class, as the caller names it."""
        return self.classes[self.positive.astype(np.intp)]

    @cached_property
    def truth(self) -> Truth:
        """What scores and flags for these rows are judged against."""
        truth = Truth(self.positive, self.weights, self.costs)
        return truth.with_negatives_times(self.negative_weight)

    def take(self, rows: Mask) -> "Dataset":
        features = self.features[rows]
        if isinstance(features, pd.DataFrame):
            features = features.reset_index(drop=True)
        by_row = {
            name: values[rows]
            for name in ("positive", "groups", "weights", "costs")
            if (values := getattr(self, name)) is not None
        }
        return replace(self, features=features, **by_row)

    def sample(self, shares: tuple[float, float], random_state: int) -> "Dataset":
        """Keep a random share of the negatives, and one of the positives."""
        rng, is_kept = np.random.default_rng(random_state), np.zeros(len(self), bool)
        for members, share in zip((~self.positive, self.positive), shares, strict=True):
            rows = np.flatnonzero(members)
            is_kept[rng.choice(rows, math.ceil(share * len(rows)), replace=False)] = (
                True
            )
        return self.take(is_kept)
