import numpy as np
import pytest
from hypothesis import given
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, roc_auc_score

import imbalance_lab as lab
from tests.examples import FAWCETT, HANLEY, scored_rows


def test_published_values():
    assert lab.roc_auc(*HANLEY) == 2642 / 2958
    assert lab.roc_auc(*FAWCETT) == 0.68
    assert lab.average_precision(*FAWCETT) == pytest.approx(0.735748, abs=5e-7)


@given(scored_rows())
def test_equal_to_scikit_learn(rows):
    assert abs(lab.roc_auc(*rows) - roc_auc_score(*rows)) < 1e-12
    assert abs(lab.average_precision(*rows) - average_precision_score(*rows)) < 1e-12


@given(scored_rows())
def test_auc_is_the_share_of_pairs_won(rows):
    y, score = rows
    signs = np.sign(score[y == 1][:, None] - score[y == 0])
    assert lab.roc_auc(y, score) == pytest.approx((signs.mean() + 1) / 2)


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99])
@pytest.mark.parametrize("decimals", [1, 12])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_large_input(share, decimals, dtype):
    rng = np.random.default_rng(0)
    y = rng.random(300_001) < share
    score = (rng.normal(size=len(y)) + y).round(decimals).astype(dtype)
    assert abs(lab.roc_auc(y, score) - roc_auc_score(y, score)) < 1e-12
    assert (
        abs(lab.average_precision(y, score) - average_precision_score(y, score)) < 1e-12
    )


@pytest.mark.parametrize("rows", [60_000, 300_000])
@pytest.mark.parametrize(
    "shape",
    [
        lambda z: z,
        lambda z: z.round(2),
        lambda z: z.astype(np.float32),
        lambda z: np.exp(6 * z).astype(np.float32),
        lambda z: 1 + 1e-13 * z,
        lambda z: np.where(z < -3.5, -1.7e308, z),
        lambda z: np.where(z > 0, z, -0.0),
    ],
)
def test_large_tables_stay_exact_whatever_the_shape(rows, shape):
    rng = np.random.default_rng(rows)
    y = rng.random(rows) < 0.01
    score = shape(rng.normal(size=rows) + 1.5 * y)
    ranks = rankdata(score)
    assert abs(lab.roc_auc(y, score) - roc_auc_score(y, ranks)) < 1e-12
    assert (
        abs(lab.average_precision(y, score) - average_precision_score(y, ranks)) < 1e-12
    )
    assert lab.roc_auc_interval(y, score) == lab.roc_auc_interval(
        y, (2 * ranks).astype(int)
    )
