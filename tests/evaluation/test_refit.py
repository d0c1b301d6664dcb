import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    FixedThresholdClassifier,
    PredefinedSplit,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import imbalance_lab as lab
from tests.examples import rare_rows


@pytest.mark.parametrize("estimator", [LogisticRegression(), SVC()])
@pytest.mark.parametrize("rare", ["fraud", "theft"])  # sorted first, then last
def test_equal_to_a_pipeline_cut_by_hand(estimator, rare):
    X, flags = rare_rows()
    y = np.where(flags, rare, "ok")
    goal = lab.MinCost(1, 4)
    result = lab.compare(estimator, X, y, strategies=["smote"], goal=goal, n_jobs=1)
    model = pickle.loads(pickle.dumps(result.refit("smote")))

    method = "decision_function" if isinstance(estimator, SVC) else "predict_proba"

    def of_rare(output):
        return output[:, 1] if output.ndim == 2 else output

    pipeline = make_pipeline(StandardScaler(), SMOTE(random_state=0), estimator)
    held_out = of_rare(
        cross_val_predict(
            pipeline, X, flags, cv=PredefinedSplit(result.fold_of_row), method=method
        )
    )
    np.testing.assert_allclose(result.scores["smote"], held_out)
    cut = lab.choose_threshold(flags, held_out, goal).threshold
    new = rare_rows(seed=1)[0]
    expected = np.where(
        of_rare(getattr(pipeline.fit(X, flags), method)(new)) >= cut, rare, "ok"
    )
    assert isinstance(model, FixedThresholdClassifier)
    assert model.predict(new).tolist() == expected.tolist()


def test_raw_rows_however_they_arrive():
    X, y = lab.load_hypothyroid()
    result = lab.compare(LogisticRegression(), X, y, strategies=["rus"], cv=3, n_jobs=1)
    X, original = X.copy(), X
    original["TSH"] = 0.0  # a later edit must not reach the refit
    model = result.refit("rus")
    expected = model.predict_proba(X)
    assert lab.roc_auc(y, expected[:, 1]) > 0.97
    assert len(pickle.dumps(model)) < 20_000, "the training rows were kept"

    np.testing.assert_allclose(
        model.predict_proba(X.iloc[:, ::-1].assign(extra=1)), expected
    )
    gappy = X["sex"].isna().idxmax()
    record = {
        name: None if pd.isna(value) else value for name, value in X.loc[gappy].items()
    }
    np.testing.assert_allclose(
        model.predict_proba(pd.DataFrame([record])), expected[[gappy]]
    )
    with pytest.warns(UserWarning, match="'sex' has 1 row of 1"):
        assert model.predict(X[:1].assign(sex="unseen")).shape == (1,)
    with pytest.raises(ValueError, match=r"lacks the columns \['TSH'\]"):
        model.predict(X.drop(columns="TSH"))
    with pytest.raises(ValueError, match="'TSH' held numbers"):
        model.predict(X[:1].assign(TSH="high"))


def test_flagging_nothing_can_be_the_best_model():
    X, y = rare_rows(shift=0)
    result = lab.compare(
        KNeighborsClassifier(),
        X,
        y,
        strategies=["none"],
        goal=lab.MinCost(100, 1),
        n_jobs=1,
    )
    assert not result.refit("none").predict(X).any()


def test_only_a_strategy_that_worked_can_be_refitted():
    result = lab.compare(
        KNeighborsClassifier(), *rare_rows(), strategies=["class_weight"], n_jobs=1
    )
    with pytest.raises(ValueError, match="'class_weight' failed: KNeighbors"):
        result.refit("class_weight")
    with pytest.raises(ValueError, match="must be one of"):
        result.refit("smote")


def test_categories_that_arrive_as_another_type_are_matched_or_refused():
    X, y = rare_rows()
    rows = pd.DataFrame(
        {
            "flag": X[:, 0] > 1,
            "code": (X[:, 1] > 1).astype(int).astype(str),
            "size": X[:, 2],
        }
    )
    model = lab.compare(
        LogisticRegression(), rows, y, strategies=["none"], n_jobs=1
    ).refit("none")
    np.testing.assert_array_equal(
        model.predict_proba(rows.astype({"flag": int})), model.predict_proba(rows)
    )
    with pytest.raises(ValueError, match="'code' held text"):
        model.predict(rows.astype({"code": int}))
