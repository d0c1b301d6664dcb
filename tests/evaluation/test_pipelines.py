"""Resampled rows must still be the rows that a caller's pipeline expects."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import imbalance_lab as lab
from tests.examples import rare_rows

NUMBERS, Y = rare_rows(rows=300, positives=60)
X = pd.DataFrame(NUMBERS, columns=["a", "b", "c"])


def run(first_step, rows, model=None):
    pipeline = make_pipeline(first_step, model or LogisticRegression())
    return lab.compare(pipeline, rows, Y, strategies=["none", "smote"], n_jobs=1)


def by_type(dtype):
    return make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include=dtype)),
        (StandardScaler(), ["b"]),
    )


def test_float_types_survive_smote():
    aucs = run(by_type("float32"), X.astype({"a": "float32"})).summary["roc_auc"]
    assert aucs["smote"] == pytest.approx(aucs["none"], abs=0.02)


def test_a_selector_that_would_lose_its_integers_fails_with_a_reason():
    summary = run(by_type("int64"), X.assign(a=(X["a"] * 9).astype("int64"))).summary
    assert "turn ['a'] into floats" in summary["note"]["smote"]


@pytest.mark.parametrize("columns", [["a"], [0], slice(0, 1), [True, False, False]])
def test_numbers_that_the_pipeline_encodes_are_never_blended(columns):
    encode = make_column_transformer(
        (OneHotEncoder(), columns), remainder="passthrough"
    )
    model = (
        run(encode, X.assign(a=np.arange(300) % 3))
        .refit("smote")
        .estimator_[-1]
        .estimator_
    )
    assert model[0].named_transformers_["onehotencoder"].categories_[0].tolist() == [
        0,
        1,
        2,
    ]


def test_synthetic_rows_keep_the_gaps_that_mark_their_class():
    is_gap = np.random.default_rng(1).random(300) < np.where(Y, 0.8, 0.1)
    aucs = run(
        SimpleImputer(add_indicator=True), X.assign(b=X["b"].mask(is_gap))[["b", "c"]]
    ).summary["roc_auc"]
    assert aucs["smote"] == pytest.approx(aucs["none"], abs=0.02)


def test_gaps_are_filled_if_any_step_would_refuse_them():
    gappy = X.assign(b=X["b"].mask(X["a"] > 2))
    assert (run(PCA(), gappy, DecisionTreeClassifier()).summary["roc_auc"] > 0.6).all()
