"""Run one imbalanced-learn sampler on coded rows, and trace what it returns."""

from typing import Any, NamedTuple

import numpy as np
from imblearn import FunctionSampler
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import OneHotEncoder

from ..validation.features import check_category_count
from ..validation.labels import scarcest_class
from .encoding import Encoding
from .enn import quickly_edited

SYNTHETIC = -1


class Rows(NamedTuple):
    """Coded rows, their class numbers, and each one's source row or `SYNTHETIC`."""

    coded: Any
    y: NDArray[np.intp]
    origin: NDArray[np.intp]


class _QuickOneHot(OneHotEncoder):  # type: ignore[misc]
    """Decodes from a dense array: SciPy's sparse argmax loops over rows in Python."""

    def inverse_transform(self, X: Any) -> Any:
        return super().inverse_transform(X.astype(np.int8).toarray())


def only_picks(sampler: Any) -> bool:
    """Say whether a sampler draws rows without looking at them."""
    is_random = isinstance(sampler, RandomUnderSampler | RandomOverSampler)
    return is_random and not getattr(sampler, "shrinkage", None)


def synthesises(sampler: Any) -> bool:
    """Say whether a sampler makes up rows, besides keeping or copying real ones."""
    makers = ("imblearn.over_sampling", "imblearn.under_sampling._prototype_generation")
    return sampler.__module__.startswith(makers) and not only_picks(sampler)


def rows_needed(sampler: Any) -> int:
    """Return how many rows of the rare class a sampler needs to find neighbours."""
    is_library = sampler.__module__.startswith("imblearn.over_sampling")
    if not (is_library or isinstance(sampler, SMOTE)):
        return 1
    settings = sampler.get_params(deep=False)
    neighbours = settings.get("k_neighbors", settings.get("n_neighbors", 0))
    return int(getattr(neighbours, "n_neighbors", None) or neighbours + 1)


def _numbered(sampler: Any, classes: list[Any]) -> Any:
    """Return a copy that takes class numbers: several samplers fail on text."""
    sampler, asked = clone(sampler), getattr(sampler, "sampling_strategy", None)

    def renamed(labels: Any) -> Any:
        if strangers := [label for label in labels if label not in classes]:
            raise ValueError(f"sampling_strategy names {strangers}, not in {classes}.")
        places = [classes.index(label) for label in labels]
        is_counts = isinstance(labels, dict)
        return dict(zip(places, labels.values(), strict=True)) if is_counts else places

    if isinstance(asked, dict | list):
        sampler.sampling_strategy = renamed(asked)
    elif callable(asked):
        sampler.sampling_strategy = lambda y: renamed(asked(np.take(classes, y)))
    return sampler


def _smote_for(encoding: Encoding, smote: Any) -> Any:
    """Choose the SMOTE that suits these columns."""
    shared = ("sampling_strategy", "k_neighbors", "random_state")
    settings = {name: getattr(smote, name) for name in shared}
    if not encoding.categorical:
        return SMOTE(**settings)
    if not encoding.numeric:
        return SMOTEN(**settings)
    places = [len(encoding.numeric) + n for n in range(len(encoding.categorical))]
    return SMOTENC(places, categorical_encoder=_QuickOneHot(), **settings)


def _sparse_sources(sampler: Any, given: Any, made: Any) -> NDArray[np.intp]:
    if hasattr(sampler, "sample_indices_") and not synthesises(sampler):
        return np.asarray(sampler.sample_indices_)
    source, count = np.full(made.shape[0], SYNTHETIC), given.shape[0]
    if made.shape[0] >= count and not (made[:count] != given).nnz:
        source[:count] = np.arange(count)
    return source


def _traced(sampler: Any, given: Any, y: NDArray[Any]) -> Rows:
    """Run a sampler, and find the given row that each returned row is."""
    if (kept := quickly_edited(sampler, given, y)) is not None:
        return Rows(given[kept], y[kept], kept)
    made, y = sampler.fit_resample(given, y)
    if sparse.issparse(given):
        return Rows(made.tocsr(), y, _sparse_sources(sampler, given, made))
    if hasattr(sampler, "sample_indices_"):
        source = sampler.sample_indices_
        # Oversampling with shrinkage reports a source for rows that it has jittered.
        source = np.where((given[source] == made).all(axis=1), source, SYNTHETIC)
    elif np.array_equal(made[: len(given)], given):
        source = np.arange(len(made))
        source[len(given) :] = SYNTHETIC
    else:
        places = {row.tobytes(): place for place, row in enumerate(given)}
        source = np.array([places.get(row.tobytes(), SYNTHETIC) for row in made])
    return Rows(made, y, source)


def _in_callers_terms(
    sampler: Any, rows: Rows, classes: list[Any], encoding: Encoding
) -> Rows:
    """Run a caller's function, which may name labels and limits in real units."""
    given, count = encoding.one_hot(rows.coded), len(encoding.numeric)
    given[:, :count] = encoding.unscaled(given)
    made, y, source = _traced(sampler, given, np.take(classes, rows.y))
    made = made.astype(np.float64)
    made[:, :count] = (made[:, :count] - encoding.means) / encoding.scales
    y = np.array([classes.index(label) for label in y.tolist()], dtype=np.intp)
    return Rows(encoding.from_one_hot(made), y, source)


def run_stage(
    stage: Any, rows: Rows, classes: list[Any], encoding: Encoding | None
) -> Rows:
    """Apply one sampler. With no `encoding`, it gets the rows as they are."""
    name, sampler = type(stage).__name__, _numbered(stage, classes)
    scarcest, have = scarcest_class(rows.y)
    if have < (needed := rows_needed(stage)):
        raise ValueError(
            f"{name} needs at least {needed} rows of class {classes[scarcest]!r} to "
            f"find {needed - 1} neighbours, but there are {have}. Ask for fewer "
            "neighbours, or use 'ros'."
        )
    if encoding is None or only_picks(stage):
        made = _traced(sampler, rows.coded, rows.y)
    else:
        for column, seen in zip(encoding.categorical, encoding.categories, strict=True):
            check_category_count(column, len(seen))
        if type(stage) in (SMOTE, SMOTENC, SMOTEN):
            made = _traced(_smote_for(encoding, sampler), rows.coded, rows.y)
        elif isinstance(stage, FunctionSampler):
            made = _in_callers_terms(sampler, rows, classes, encoding)
        else:
            made = _traced(sampler, encoding.one_hot(rows.coded), rows.y)
            made = made._replace(coded=encoding.from_one_hot(made.coded))
    counts = np.bincount(made.y, minlength=len(classes))
    if erased := [repr(classes[place]) for place in np.flatnonzero(counts == 0)]:
        raise ValueError(
            f"{name} erased every row of class {' and '.join(erased)}: the classes "
            "overlap too much for it. Clean one class only, or use another strategy."
        )
    origin = np.where(made.origin == SYNTHETIC, SYNTHETIC, rows.origin[made.origin])
    return made._replace(origin=origin)
