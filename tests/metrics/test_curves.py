import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score, roc_curve

import imbalance_lab as lab
from tests.examples import scored_rows


@given(scored_rows())
def test_points_equal_scikit_learn(rows):
    points = lab.roc_points(*rows)[["fpr", "tpr", "threshold"]]
    np.testing.assert_allclose(
        points.T, roc_curve(*rows, drop_intermediate=False), atol=1e-12
    )


@given(st.lists(scored_rows(), min_size=1, max_size=4))
def test_area_under_the_mean_is_the_mean_area(folds):
    mean = lab.mean_roc_curve(folds)
    area = np.trapezoid(mean["tpr"], mean["fpr"])
    assert area == pytest.approx(np.mean([roc_auc_score(*f) for f in folds]), abs=1e-12)
    assert mean["tpr"].between(mean["lowest"] - 1e-12, mean["highest"] + 1e-12).all()


def test_no_folds():
    with pytest.raises(ValueError, match="folds is empty"):
        lab.mean_roc_curve([])
