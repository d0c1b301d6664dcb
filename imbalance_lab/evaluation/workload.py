"""Judge from a table's size, before any fit, what a comparison can afford.

Work is counted in rows and columns, so that no result depends on a clock. One unit
is very roughly a second of one core, over all the folds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from ..resampling.enn import MOST_TREE_COLUMNS
from ..resampling.strategies import NAMED
from ..validation.estimators import comes_from, parts
from ..validation.labels import Mask
from ..validation.wording import option
from .model_inputs import base_models

MOST_COLUMNS = 1_000

# What one of several models is trained on, at most.
_MOST_ROWS, _MOST_FOREST_ROWS, _MOST_CELLS = 300_000, 25_000, 20_000_000

_MOST_SEARCH = 120
_WORK_OF_A_PAIR = 1.32e-10  # of rows, in each column
_WORK_OF_A_CELL = {"linear": 2e-6, "forest": 2e-5, "other": 6e-6}
_WORK_OF_A_FIT = {"linear": 0.2, "forest": 1.5, "other": 1.2}
_OVERHEAD_IN_COLUMNS = 40
_MOST_WORK = 45


def _kind(model: Any) -> str:
    forests = ExtraTreesClassifier | RandomForestClassifier
    if any(isinstance(part, forests) for part in parts(model)):
        return "forest"
    is_linear = all(comes_from(m, "sklearn.linear_model") for m in base_models(model))
    return "linear" if is_linear else "other"


def _widths(X: pd.DataFrame) -> dict[Any, int]:
    return {name: 1 if c.dtype.kind in "iuf" else c.nunique() for name, c in X.items()}


def check_width(X: pd.DataFrame) -> None:
    """Refuse a table that has too many columns once each category has its own."""
    widths = _widths(X)
    if (width := sum(widths.values())) > MOST_COLUMNS:
        raise ValueError(
            f"With a column for each category, the table has {width:,} columns. The "
            f"limit is {MOST_COLUMNS:,}. Leave columns out with {option('drop')}; the "
            f"widest is {max(widths, key=widths.__getitem__)!r}."
        )


@dataclass(frozen=True)
class Workload:
    """A table's size, with a column for each category."""

    negatives: int
    positives: int
    width: int
    has_quick_search: bool

    @classmethod
    def of(cls, X: Any, positive: Mask) -> "Workload":
        if isinstance(X, pd.DataFrame):
            # A wider column is text or a date, which the caller's pipeline reduces.
            width = sum(min(each, MOST_COLUMNS) for each in _widths(X).values())
        else:
            width = max(1, X.nnz // X.shape[0])
        is_quick = X.shape[1] == width <= MOST_TREE_COLUMNS
        negatives, positives = np.bincount(positive).tolist()
        return cls(negatives, positives, width, is_quick)

    @property
    def rows(self) -> int:
        return self.negatives + self.positives

    def kept(self, model: Any) -> tuple[float, float] | None:
        """Return the shares of negatives and positives to train on, unless all."""
        most = _MOST_FOREST_ROWS if _kind(model) == "forest" else _MOST_ROWS
        most = min(most, max(_MOST_FOREST_ROWS, _MOST_CELLS // self.width))
        if self.rows <= most or not hasattr(model, "predict_proba"):
            return None
        positives = min(self.positives, max(most // 2, most - self.negatives))
        return (most - positives) / self.negatives, positives / self.positives

    def _fitting(self, model: Any) -> float:
        shares, kind = self.kept(model) or (1, 1), _kind(model)
        rows = shares[0] * self.negatives + shares[1] * self.positives
        cells = rows * (self.width + _OVERHEAD_IN_COLUMNS)
        return _WORK_OF_A_FIT[kind] + cells * _WORK_OF_A_CELL[kind]

    def _search(self, strategy: str) -> float:
        if self.has_quick_search or not (pairs := NAMED[strategy].search):
            return 0
        rare = min(self.negatives, self.positives) / self.rows
        columns = self.width + _OVERHEAD_IN_COLUMNS
        return pairs(rare) * self.rows**2 * columns * _WORK_OF_A_PAIR

    def too_slow(self) -> dict[str, str]:
        """Name the strategies whose search for neighbours is too long, and say so."""
        most = {
            name: round(self.rows * (_MOST_SEARCH / work) ** 0.5, -3)
            for name in NAMED
            if (work := self._search(name)) > _MOST_SEARCH
        }
        return {
            name: "with these columns and classes, its search for neighbours is "
            f"limited to {rows:,.0f} rows"
            for name, rows in most.items()
        }

    def affordable(self, models: Mapping[str, Any], best: str) -> list[str]:
        """Name the remedies that fit beside the plain models, cheapest first."""
        left = _MOST_WORK - sum(map(self._fitting, models.values()))
        work = {
            name: self._fitting(models[best]) * strategy.growth + self._search(name)
            for name, strategy in NAMED.items()
            if not strategy.is_plain
        }
        order = sorted(work, key=work.__getitem__)
        spent = np.cumsum([work[name] for name in order])
        return order[: np.count_nonzero(spent <= left)]
