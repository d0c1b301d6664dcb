"""The four counts, and the rates that are made of them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..validation.amounts import Amounts, as_weights
from ..validation.labels import Mask, flagged_rows

NOTHING_FLAGGED = "nothing flagged, so precision is undefined"


@dataclass(frozen=True)
class Confusion:
    """The four counts at one threshold (integers) or at many (arrays)."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def of(
        cls, positive: Mask, flagged: Mask, weights: Amounts | None = None
    ) -> "Confusion":
        tn, fp, fn, tp = np.bincount(2 * positive + flagged, weights, 4).tolist()
        return cls(tp, fp, fn, tn)

    @property
    def rows(self) -> Any:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def precision(self) -> Any:
        with np.errstate(invalid="ignore"):
            return np.divide(self.tp, self.flagged)

    @property
    def recall(self) -> Any:
        return self.tp / (self.tp + self.fn)

    @property
    def fpr(self) -> Any:
        return self.fp / (self.fp + self.tn)

    @property
    def f1(self) -> Any:
        return self.f_score()

    @property
    def mcc(self) -> Any:
        """Matthews' correlation, between being flagged and being positive."""
        spread = self.flagged * (self.fn + self.tn) * (self.tp + self.fn) * 1.0
        agreement = self.tp * self.tn - self.fp * self.fn
        return agreement / np.sqrt(spread * (self.fp + self.tn))

    def at_prevalence(self, share: float) -> "Confusion":
        """Return the shares of all rows if positives made up `share` of them."""
        caught, alarmed = share * self.recall, (1 - share) * self.fpr
        return Confusion(caught, alarmed, share - caught, 1 - share - alarmed)

    def f_score(self, beta: float = 1) -> Any:
        # From counts, not from precision and recall, which can give 0/0.
        found = (1 + beta**2) * self.tp
        return found / (found + beta**2 * self.fn + self.fp)


@dataclass(frozen=True)
class Priced(Confusion):
    """The four counts, and what the mistakes cost where each row has its own price."""

    cost: Any


def scorecard(
    y_true: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: Hashable | None = None,
) -> pd.DataFrame:
    """Tabulate the four counts, accuracy, precision, recall and F1.

    Parameters
    ----------
    predictions
        A name for each model, and its predicted labels. Booleans, such as
        ``score >= threshold``, also do.

    Returns
    -------
    pandas.DataFrame
        A row per model. If one flags nothing its precision is missing, and a
        ``note`` column says so.

    Examples
    --------
    >>> lab.scorecard([1, 1, 0, 0], {"model": [1, 0, 0, 0]}).round(2)
           tp  fp  fn  tn  accuracy  precision  recall    f1
    model   1   0   1   2      0.75        1.0     0.5  0.67
    """
    if not isinstance(predictions, Mapping) or not predictions:
        raise ValueError(
            'predictions must map names to predicted labels, as in {"model": y_pred}.'
        )
    rows = {}
    for name, y_pred in predictions.items():
        positive, flags = flagged_rows(y_true, y_pred, pos_label)
        weights = None if sample_weight is None else as_weights(sample_weight, positive)
        counts = Confusion.of(positive, flags, weights)
        rows[name] = vars(counts) | {
            "accuracy": (counts.tp + counts.tn) / counts.rows,
            "precision": counts.precision,
            "recall": counts.recall,
            "f1": counts.f_score(),
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    if table["precision"].isna().any():
        table["note"] = np.where(table["precision"].isna(), NOTHING_FLAGGED, "")
    return table
