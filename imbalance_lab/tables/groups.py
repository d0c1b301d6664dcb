"""Find the subjects, such as patients, whose rows must stay together."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation.labels import Mask
from ..validation.wording import option
from . import roles
from .codes import is_first_of_its_kind, sorted_codes
from .dataset import Ids
from .spelling import Spelling

_FEWEST_VALUES, _MANY_VALUES = 8, 20
_ROUGH = 0.75  # a subject's neighbour by number is about as far as any other subject
_MOST_PAIRS, _MOST_FEATURES = 4000, 60

# Rows of one subject are at most this far apart, as a share of rows of two subjects.
_APART_WITH_ONE_LABEL, _APART_IN_CLOSEST_FEATURE = 0.9, 0.5
_APART_IF_LIKELY, _APART_IF_UNLIKELY = 0.6, 0.35


class _Candidate(NamedTuple):
    """A column whose values are shared as subjects' would be."""

    name: Any
    rows: Ids  # those that have a value
    ids: Ids
    is_likely: bool  # it has many values, or an identifier's name
    is_pure: bool  # each value holds one label
    is_measured: bool
    is_number: bool


def _could_be_subjects(sizes: Ids) -> bool:
    """Subjects are several, most rows share theirs, and none has much of the table."""
    rows = sizes.sum()
    return bool(
        len(sizes) >= _FEWEST_VALUES
        and sizes[sizes > 1].sum() >= rows / 2
        and sizes.max() <= rows / 5
    )


def _holds_one_label(ids: Ids, positive: Mask) -> bool:
    """Say whether, in each class, most rows share their value with that class alone."""
    rows = np.bincount(ids)
    hits = np.bincount(ids[positive], minlength=len(rows))
    rate, misses = hits / rows, rows - hits
    return bool(
        hits[rate > 0.8].sum() / hits.sum() > 0.8
        and misses[rate < 0.2].sum() / misses.sum() > 0.8
    )


def _partners(ids: Ids, positive: Mask) -> list[Ids]:
    """Draw rows, each with one of its own id, of the next id, and of its class."""
    rng = np.random.default_rng(0)
    order, sizes = np.argsort(ids, kind="stable"), np.bincount(ids)
    starts = np.cumsum(sizes) - sizes
    places = rng.permutation(np.flatnonzero(sizes[ids[order]] > 1))[:_MOST_PAIRS]
    places = places[np.argsort(positive[order[places]], kind="stable")]
    own = ids[order[places]]
    kin = (
        starts[own] + (places - starts[own] + rng.integers(1, sizes[own])) % sizes[own]
    )
    after = np.where(own + 1 < len(sizes), own + 1, own - 1)
    neighbours = starts[after] + rng.integers(sizes[after])
    return [order[part] for part in (places, kin, neighbours, np.roll(places, 1))]


def _closeness(
    candidate: _Candidate, positive: Mask, ranks: pd.DataFrame
) -> NDArray[np.float64]:
    """Say how far apart rows of one value are, as a share of rows of two values.

    There is a figure for each feature, or just 1 if chance explains them all.
    """
    ranks = ranks.drop(columns=candidate.name, errors="ignore")
    rows, *partners = (
        ranks.take(candidate.rows[part]).to_numpy()
        for part in _partners(candidate.ids, positive[candidate.rows])
    )
    is_category = np.array([dtype.kind == "i" for dtype in ranks.dtypes])
    within, across, anywhere = (
        np.where(is_category, rows != other, abs(rows - other)) for other in partners
    )
    # Where neighbouring values have similar rows too, the column measures something.
    scale = across.mean(axis=0)
    counts = scale > anywhere.mean(axis=0) * _ROUGH
    gains = (across - within) * counts / np.where(counts, scale, 1)
    gain = gains.sum(axis=1)
    if gain.mean() <= 4 * gain.std() / np.sqrt(len(gain)):
        return np.ones(1)
    return np.asarray(1 - gains.mean(axis=0))


def _ranks(column: pd.Series, role: str) -> NDArray[Any]:
    """Rank numbers as floats, with gaps lowest; give categories whole codes."""
    if role != roles.NUMBER:
        return pd.factorize(column)[0]
    codes = sorted_codes(pd.to_numeric(column, errors="coerce")) + 1
    ties = np.bincount(codes)
    return np.asarray(np.cumsum(ties) - (ties - 1) / 2)[codes]


def _candidate(column: pd.Series, positive: Mask) -> _Candidate | None:
    is_number = column.dtype.kind in "iuf"
    codes = sorted_codes(column) if is_number else pd.factorize(column)[0]
    rows = np.flatnonzero(codes >= 0)
    ids, labels = codes[rows], positive[rows]
    sizes = np.bincount(ids)
    if not _could_be_subjects(sizes) or labels.all() or not labels.any():
        return None
    is_pure, is_measured = _holds_one_label(ids, labels), is_measurement(column)
    if is_pure:  # keep to one class, whose rows are alike for that reason alone
        ids = np.unique(ids + len(sizes) * labels, return_inverse=True)[1]
    elif is_measured:
        return None
    is_likely = len(sizes) > _MANY_VALUES or roles.is_named_like_id(column.name)
    return _Candidate(
        column.name, rows, ids, is_likely, is_pure, is_measured, is_number
    )


def _is_subject(candidate: _Candidate, apart: NDArray[np.float64]) -> bool:
    if candidate.is_pure and not candidate.is_measured:
        return bool(
            apart.mean() < _APART_WITH_ONE_LABEL
            or apart.min() < _APART_IN_CLOSEST_FEATURE
        )
    is_likely = candidate.is_likely and not candidate.is_measured
    return bool(apart.mean() < (_APART_IF_LIKELY if is_likely else _APART_IF_UNLIKELY))


def _unlike_a_name(
    candidate: _Candidate, apart: NDArray[np.float64]
) -> tuple[float, ...]:
    """Order the columns that fit, so that the one most like a name comes first."""
    closeness = round(apart.mean(), 1)
    return not candidate.is_pure, candidate.is_measured, candidate.is_number, closeness


def hidden_subject(
    table: pd.DataFrame, found: Mapping[Any, str], open_to: list[Any], positive: Mask
) -> Any:
    """Name the column, among `open_to`, whose values each hold near-identical rows.

    That counts readily if each value also holds one label. A category that only
    predicts well does not count: its rows differ like any others of their class.
    """
    features = [c for c in table if found[c] in (roles.NUMBER, roles.CATEGORY)]
    features = features[:: len(features) // _MOST_FEATURES + 1]
    if not features:
        return None
    is_first = is_first_of_its_kind(table[features])
    table, positive = table[is_first], positive[is_first]
    ranks, scores = None, {}
    for name in open_to:
        if not (candidate := _candidate(table[name], positive)):
            continue
        if ranks is None:  # a table of measurements never needs them
            columns = {c: _ranks(table[c], found[c]) for c in features}
            ranks = pd.DataFrame(columns, copy=False)
        apart = _closeness(candidate, positive, ranks)
        if _is_subject(candidate, apart):
            scores[name] = _unlike_a_name(candidate, apart)
    return min(scores, key=scores.__getitem__, default=None)


def is_measurement(column: pd.Series) -> bool:
    """Say whether a column holds fractions, which no identifier does."""
    if column.dtype.kind != "f":
        return False
    values = column.to_numpy(np.float64, na_value=np.nan)
    return bool((np.floor(values) < values).any() or np.isinf(values).any())


def repeating_identifier(table: pd.DataFrame, found: Mapping[Any, str]) -> Any:
    """Name the coarsest identifier that different rows share."""
    identifiers = [name for name, role in found.items() if role == roles.IDENTIFIER]
    rows = table[is_first_of_its_kind(table)] if identifiers else table
    counts = {name: rows[name].nunique() for name in identifiers}
    # A few repeats among many names are namesakes.
    shared = [name for name in counts if counts[name] < 0.98 * rows[name].count()]
    coarsest: Any = min(shared, key=counts.__getitem__, default=None)
    for name in shared:
        if (
            name != coarsest
            and rows.groupby(name, sort=False)[coarsest].nunique().max() > 1
        ):
            raise ValueError(
                f"Both {coarsest!r} and {name!r} repeat, and they overlap each "
                "other. Name the one that will be new in real use with "
                f"{option('group')}."
            )
    return coarsest


def group_numbers(column: pd.Series) -> pd.Series:
    codes = pd.factorize(Spelling.of(column).categories(column))[0]
    # A row with no subject is a group of its own.
    alone = -1 - np.arange(len(codes))
    return pd.Series(np.where(codes < 0, alone, codes), column.index, name=column.name)
