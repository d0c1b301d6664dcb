import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_lab.metrics.sieve import can_sieve, sieve
from imbalance_lab.metrics.tally import Tally
from imbalance_lab.validation.scores import as_scores

SHAPES = {
    "signed": lambda z: z,
    "piled near 0": lambda z: np.exp(8 * z),
    "piled near 1": lambda z: 1 - np.exp(-8 * abs(z)),
    "constant": lambda z: 0 * z + 0.5,
    "few values": lambda z: z.round(1),
    "many ties": lambda z: z.round(4),
    "signed zeros": lambda z: np.where(z > 0, 0.0, -0.0),
    "widest range": lambda z: np.where(abs(z) > 3, np.sign(z) * 1.7e308, z),
    "sorted": np.sort,
    "a column": lambda z: np.column_stack([z, z])[:, 1],
    "float32": lambda z: z.astype(np.float32),
    "long double": lambda z: z.round(1).astype(np.longdouble),
    "big-endian": lambda z: z.round(1).astype(">f8"),
    "huge integers": lambda z: (z * 1.5e18).astype(np.int64),
    "unsigned": lambda z: (abs(z) * 3e18).astype(np.uint64),
}


@pytest.mark.parametrize("rows", [20_001, 320_003])
@pytest.mark.parametrize("shape", SHAPES)
def test_equal_to_numpys_unique(shape, rows):
    scores = SHAPES[shape](np.random.default_rng(0).normal(size=rows))
    scores.flags.writeable = False
    tally = Tally.of(as_scores(scores))
    values, counts = np.unique(scores, return_counts=True)
    np.testing.assert_array_equal(tally.values, values)
    np.testing.assert_array_equal(tally.counts(), counts)


@given(st.lists(st.integers(0, 9)), st.lists(st.integers(-1, 10), min_size=1))
def test_counts_around_any_marks(scores, marks):
    below, at = Tally.of(np.array(scores)).around(np.array(marks))
    assert below.tolist() == [sum(s < mark for s in scores) for mark in marks]
    assert at.tolist() == [scores.count(mark) for mark in marks]


def test_the_sieve_keeps_few_negatives_and_counts_the_rest():
    rng = np.random.default_rng(0)
    positive, scores = rng.random(300_000) < 0.001, rng.random(300_000)
    levels, negatives = np.sort(scores[positive]), np.sort(scores[~positive])
    assert can_sieve(scores, levels)
    kept, set_aside = sieve(positive, scores, levels)
    assert len(kept) < len(scores) / 10
    below = set_aside + np.sort(kept).searchsorted(levels)
    np.testing.assert_array_equal(below, negatives.searchsorted(levels))
