"""Find the subjects, such as patients, whose rows must stay together."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..validation.labels import Mask
from ..validation.wording import option
from . import roles
from .dataset import Ids
from .spelling import Spelling

_FEWEST_VALUES, _MANY_VALUES = 8, 20
_ROUGH = 0.75  # a subject's neighbour by number is about as far as any other subject
_MOST_PAIRS, _MOST_FEATURES = 4000, 60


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
    rate = (np.bincount(ids, positive) / np.bincount(ids))[ids]
    return bool(
        min(np.mean(rate[positive] > 0.8), np.mean(rate[~positive] < 0.2)) > 0.8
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


def _closeness(ids: Ids, positive: Mask, ranks: pd.DataFrame) -> NDArray[np.float64]:
    """Say how far apart rows of one value are, as a share of rows of two values.

    There is a figure for each feature, or just 1 if chance explains them all.
    """
    rows, *partners = (ranks.take(part).to_numpy() for part in _partners(ids, positive))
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


def _ranks(column: pd.Series, role: str) -> Any:
    if role == roles.NUMBER:
        return pd.to_numeric(column, errors="coerce").rank(na_option="top")
    return pd.factorize(column)[0]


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
    is_first = ~table[features].duplicated().to_numpy()
    table, positive = table[is_first], positive[is_first]
    ranks = pd.DataFrame({name: _ranks(table[name], found[name]) for name in features})
    scores = {}
    for name in open_to:
        column, is_number = table[name], table[name].dtype.kind in "iuf"
        known = column.notna().to_numpy()
        ids, labels = pd.factorize(column[known], sort=is_number)[0], positive[known]
        sizes = np.bincount(ids)
        if not _could_be_subjects(sizes) or labels.all() or not labels.any():
            continue
        is_pure, is_measured = _holds_one_label(ids, labels), is_measurement(column)
        if is_pure:  # keep to one class, whose rows are alike for that reason alone
            ids = np.unique(ids + len(sizes) * labels, return_inverse=True)[1]
        elif is_measured:
            continue
        others = ranks.drop(columns=name, errors="ignore")[known]
        ratios = _closeness(ids, labels, others)
        if is_pure and not is_measured:
            is_subject = ratios.mean() < 0.9 or ratios.min() < 0.5
        else:
            is_likely = len(sizes) > _MANY_VALUES or roles.is_named_like_id(name)
            most = 0.6 if is_likely and not is_measured else 0.35
            is_subject = ratios.mean() < most
        if is_subject:
            # Where several columns fit, prefer the one that is most like a name.
            closeness = round(ratios.mean(), 1)
            scores[name] = (not is_pure, is_measured, is_number, closeness)
    return min(scores, key=scores.__getitem__, default=None)


def is_measurement(column: pd.Series) -> bool:
    """Say whether a column holds fractions, which no identifier does."""
    return column.dtype.kind == "f" and bool((column.dropna() % 1 != 0).any())


def repeating_identifier(table: pd.DataFrame, found: Mapping[Any, str]) -> Any:
    """Name the coarsest identifier that different rows share."""
    identifiers = [name for name, role in found.items() if role == roles.IDENTIFIER]
    rows = table.drop_duplicates() if identifiers else table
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
                f"Both {coarsest!r} and {name!r} repeat, and they cut across each "
                "other. Name the one that will be new in real use with "
                f"{option('group')}."
            )
    return coarsest


def group_numbers(column: pd.Series) -> pd.Series:
    codes = pd.factorize(Spelling.of(column).categories(column))[0]
    # A row with no subject is a group of its own.
    alone = -1 - np.arange(len(codes))
    return pd.Series(np.where(codes < 0, alone, codes), column.index, name=column.name)
