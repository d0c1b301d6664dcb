import numpy as np
import pytest
from hypothesis import assume, given
from sklearn.metrics import average_precision_score

from imbalance_lab.metrics.jackknife import (
    design_effect,
    precision_without_each,
    row_effects,
)
from tests.examples import rare_rows, scored_rows


@given(scored_rows())
def test_one_pass_equals_leaving_each_row_out(rows):
    y, scores = rows[0][:12], rows[1][:12]
    assume(2 <= y.sum() < len(y))
    slow = [
        average_precision_score(np.delete(y, n), np.delete(scores, n))
        for n in range(len(y))
    ]
    assert precision_without_each(y == 1, scores) == pytest.approx(slow)


def test_the_variance_is_that_of_repeated_samples():
    samples = [rare_rows(600, 60, 1, seed=seed) for seed in range(200)]
    areas = [average_precision_score(y, X[:, 0]) for X, y in samples]
    variances = [np.sum(row_effects(y == 1, X[:, 0]) ** 2) for X, y in samples]
    assert np.mean(variances) == pytest.approx(np.var(areas), rel=0.2)


def test_copies_count_once_and_unrelated_rows_in_a_group_count_fully():
    X, y = rare_rows(2000, 400, 1)
    copies = np.repeat(np.arange(2000), 3)
    assert design_effect(y[copies] == 1, X[copies, 0], copies) == pytest.approx(3)
    assert design_effect(y == 1, X[:, 0], np.arange(2000) // 4) < 1.2
