"""`resample`: one strategy applied to one training set."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..validation.features import as_features, like_features
from ..validation.labels import Mask, check_same_length, label_array
from .stages import SYNTHETIC
from .strategies import as_strategy
from .table_sampler import TableSampler, check_declared_categories


@dataclass(frozen=True, eq=False)
class Resampled:
    """A resampled training set.

    Attributes
    ----------
    X
        The rows, in the caller's columns and units. Real rows are unchanged.
    y
        Their labels.
    origin
        Each row's position in the input, or -1 if it is synthetic.
    """

    X: Any
    y: Any
    origin: NDArray[np.intp]

    @property
    def synthetic(self) -> Mask:
        """Which rows the sampler made up."""
        return np.equal(self.origin, SYNTHETIC)

    def counts(self) -> pd.DataFrame:
        """Count each class's real rows, their further copies, and synthetic rows."""
        synthetic = self.synthetic
        copies = pd.Index(self.origin).duplicated() & ~synthetic
        kinds = {
            "real": ~(copies | synthetic),
            "copies": copies,
            "synthetic": synthetic,
        }
        table = pd.DataFrame(kinds).groupby(np.asarray(self.y)).sum()
        return table.assign(total=table.sum(axis=1)).rename_axis("class")


def resample(
    X: Any, y: ArrayLike, strategy: Any, *, random_state: int = 0
) -> Resampled:
    """Resample training rows, and record where each resulting row came from.

    Distances are measured on standardised columns, with gaps filled by the median;
    sparse rows are used as they are. Synthetic rows get floats in number columns,
    and only existing values in text, boolean and category columns. Columns with two
    values, such as one-hot ones, get only combinations that real rows have. A
    ``FunctionSampler`` gets its numbers in your own units. Never pass test rows.

    Parameters
    ----------
    strategy
        ``"none"``, ``"ros"``, ``"smote"``, ``"rus"``, ``"enn"``, ``"smoteenn"``, an
        imbalanced-learn sampler, or a pipeline of samplers. ``"class_weight"``
        changes the model, so it leaves the rows as they are.
    random_state
        The seed of each sampler that has none of its own.

    Examples
    --------
    >>> X, y = lab.load_breast_cancer(malignant=40)
    >>> lab.resample(X, y, "smote").counts()
           real  copies  synthetic  total
    class
    0       357       0          0    357
    1        40       0        317    357
    """
    samplers = as_strategy(strategy, random_state).samplers
    frame, labels = as_features(X), label_array(y)
    check_same_length(X=frame.shape[0], y=len(labels))
    check_declared_categories(samplers, frame)
    rows, new_y, origin = TableSampler(samplers, keep_gaps=False).traced(frame, labels)
    if isinstance(y, pd.Series):
        new_y = pd.Series(new_y, name=y.name, dtype=y.dtype)
    return Resampled(like_features(rows, X), new_y, origin)
