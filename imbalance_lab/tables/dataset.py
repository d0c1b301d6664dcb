"""`Dataset`: checked rows, and all that is known of each."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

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

    @classmethod
    def of(
        cls,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        pos_label: Hashable | None = None,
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
        return cls(features, positive, classes, ids, form_of(X))

    def __len__(self) -> int:
        return len(self.positive)

    @property
    def pos_label(self) -> Any:
        return self.classes.tolist()[1]

    @property
    def labels(self) -> NDArray[Any]:
        """Each row's class, as the caller names it."""
        return self.classes[self.positive.astype(np.intp)]

    def take(self, rows: Mask) -> "Dataset":
        features = self.features[rows]
        if isinstance(features, pd.DataFrame):
            features = features.reset_index(drop=True)
        groups = None if self.groups is None else self.groups[rows]
        return replace(
            self, features=features, positive=self.positive[rows], groups=groups
        )
