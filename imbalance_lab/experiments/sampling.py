"""Run samplers on a training set, remembering where each row came from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from imblearn import FunctionSampler
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import OneHotEncoder

from ..inputs.features import column_names
from .editing import Editing
from .encoding import Encoding, Matrix, check_categories

SYNTHETIC = -1


@dataclass(frozen=True)
class Rows:
    """Coded rows, their labels, and each one's source position or `SYNTHETIC`."""

    coded: Matrix
    y: NDArray[Any]
    origin: NDArray[np.intp]


class _QuickOneHot(OneHotEncoder):  # type: ignore[misc]
    """Decodes from a dense array: SciPy's sparse argmax loops over rows in Python."""

    def inverse_transform(self, X: Any) -> Any:
        return super().inverse_transform(X.astype(np.int8).toarray())


def rows_needed(sampler: Any) -> int:
    """Return how many rows of the rare class a sampler needs to find neighbours."""
    if not sampler.__module__.startswith("imblearn.over_sampling") and not isinstance(
        sampler, SMOTE
    ):
        return 1
    settings = sampler.get_params(deep=False)
    neighbours = settings.get("k_neighbors", settings.get("n_neighbors", 0))
    return int(getattr(neighbours, "n_neighbors", None) or neighbours + 1)


def _identity(stage: Any) -> Any:
    """Return a key that two samplers share only if they do the same thing."""
    settings = stage.get_params(deep=False)
    if all(isinstance(value, str | int | float | None) for value in settings.values()):
        return type(stage), repr(settings)
    return stage


def _float_type(column: pd.Series) -> Any:
    """Return a type that holds both a column's own values and blends of them."""
    if column.dtype.kind == "f":
        return column.dtype
    if (column.abs() > 2**53).any():
        raise ValueError(
            f"Column {column.name!r} holds integers too large to blend exactly. "
            "Drop it if it is an identifier, or convert it to floats."
        )
    return np.float64


class TrainingSet:
    """Training rows, with everything that the strategies can share."""

    def __init__(
        self, frame: pd.DataFrame, y: NDArray[Any], categorical: Collection[Any] = ()
    ) -> None:
        self.frame = frame
        self.y = y
        self.encoding = Encoding(frame, categorical)
        self._results: dict[tuple[Any, ...], Rows] = {}

    @cached_property
    def _untouched(self) -> Rows:
        return Rows(self.encoding.coded(self.frame), self.y, np.arange(len(self.y)))

    def after(self, stages: tuple[Any, ...]) -> Rows:
        """Return the rows that `stages` leave. SMOTEENN reuses SMOTE's work."""
        if not stages:
            return self._untouched
        key = tuple(map(_identity, stages))
        if key not in self._results:
            self._results[key] = self._run(stages[-1], self.after(stages[:-1]))
        return self._results[key]

    def in_callers_units(self, rows: Rows, *, with_gaps: bool = False) -> pd.DataFrame:
        """Return real rows exactly as they were given, and synthetic ones decoded."""
        synthetic = rows.origin == SYNTHETIC
        real = self.frame.take(rows.origin[~synthetic])
        if not synthetic.any():
            return real.reset_index(drop=True)
        made = self.encoding.decoded(rows.coded[synthetic])
        if with_gaps:
            self._copy_gaps(made, rows.coded[synthetic], rows.y[synthetic])
        floats = {name: _float_type(self.frame[name]) for name in self.encoding.numeric}
        both = pd.concat([real.astype(floats), made.astype(floats)])
        both.index = pd.Index(np.argsort(synthetic, kind="stable"))
        return both.sort_index().reset_index(drop=True)

    def _copy_gaps(self, made: pd.DataFrame, coded: Matrix, y: NDArray[Any]) -> None:
        """Give each synthetic row the gaps of the nearest real row of its class.

        A model that can see gaps would otherwise learn that positives have none.
        """
        numeric = self.encoding.numeric
        gaps = self.frame[numeric].isna().to_numpy()
        if not gaps.any():
            return
        nearest = np.empty(len(y), dtype=np.intp)
        for label in np.unique(y):
            kin = np.flatnonzero(self.y == label)
            ends = coded[y == label], self._untouched.coded[kin]
            nearest[y == label] = kin[
                pairwise_distances_argmin(*map(self.encoding.one_hot, ends))
            ]
        made[numeric] = made[numeric].mask(gaps[nearest])

    def _run(self, stage: Any, rows: Rows) -> Rows:
        classes, sizes = np.unique(rows.y, return_counts=True)
        name = type(stage).__name__
        if sizes.min() < (needed := rows_needed(stage)):
            raise ValueError(
                f"{name} needs at least {needed} rows of class "
                f"{classes[sizes.argmin()].item()!r} to find {needed - 1} neighbours, "
                f"but there are {sizes.min()}. Ask for fewer neighbours, or use 'ros'."
            )
        sampler, reads_codes = self._adapted(stage)
        given = rows.coded if reads_codes else self.encoding.one_hot(rows.coded)
        # A caller's own function may compare values with limits in real units.
        in_units = isinstance(stage, FunctionSampler)
        given = self.encoding.unscaled(given) if in_units else given
        made, y = sampler.fit_resample(given, rows.y)
        if len(erased := np.setdiff1d(classes, y)):
            raise ValueError(
                f"{name} erased every row of class "
                f"{' and '.join(map(repr, erased.tolist()))}: the classes overlap too "
                "much for it. Clean one class only, or use another strategy."
            )
        source = _sources(sampler, given, made)
        made = self.encoding.scaled(made) if in_units else made
        origin = np.where(source == SYNTHETIC, SYNTHETIC, rows.origin[source])
        return Rows(
            made if reads_codes else self.encoding.from_one_hot(made), y, origin
        )

    def _adapted(self, stage: Any) -> tuple[Any, bool]:
        """Return the sampler to run, and whether it takes codes instead of one-hot."""
        if type(stage) in (SMOTE, SMOTENC, SMOTEN):
            return self._smote_for_these_columns(stage), True
        if hasattr(stage, "kind_sel"):
            return Editing(stage), False
        only_picks = isinstance(stage, RandomUnderSampler | RandomOverSampler)
        return clone(stage), only_picks and not getattr(stage, "shrinkage", None)

    def _smote_for_these_columns(self, stage: Any) -> Any:
        encoding = self.encoding
        check_categories(encoding.categories)
        if numbers := [
            c for c in self._declared_categories(stage) if c in encoding.numeric
        ]:
            raise ValueError(
                f"{type(stage).__name__} treats {numbers} as categories, but they hold "
                'numbers. Convert them with .astype("category") in a data frame.'
            )
        settings = {
            name: getattr(stage, name)
            for name in ("sampling_strategy", "k_neighbors", "random_state")
        }
        if not encoding.categories:
            return clone(SMOTE(**settings))
        if not encoding.numeric:
            return clone(SMOTEN(**settings))
        return clone(
            SMOTENC(
                encoding.code_positions, categorical_encoder=_QuickOneHot(), **settings
            )
        )

    def _declared_categories(self, stage: Any) -> list[Any]:
        if isinstance(stage, SMOTEN):
            return list(self.frame)
        declared = getattr(stage, "categorical_features", "auto")
        return [] if isinstance(declared, str) else column_names(self.frame, declared)


def _sources(sampler: Any, given: Matrix, made: Matrix) -> NDArray[np.intp]:
    """Find, for each row that a sampler returned, the given row that it is."""
    if hasattr(sampler, "sample_indices_"):
        picked: NDArray[np.intp] = sampler.sample_indices_
        # Oversampling with shrinkage reports a source for rows that it has jittered.
        return np.where((given[picked] == made).all(axis=1), picked, SYNTHETIC)
    if np.array_equal(made[: len(given)], given):
        places = np.arange(len(made))
        return np.where(places < len(given), places, SYNTHETIC)
    places_of = {row.tobytes(): place for place, row in enumerate(given)}
    return np.array([places_of.get(row.tobytes(), SYNTHETIC) for row in made])
