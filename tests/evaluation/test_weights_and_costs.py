import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_sampler
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import imbalance_lab as lab
from tests.examples import orders


def rows_of(count=2000, seed=0, **options):
    table = orders(count, seed, **options)[0]
    return table[["risk", "amount"]], (table["fraud"] == "yes").to_numpy()


def plain(X, y, model=None, **options):
    model = LogisticRegression() if model is None else model
    return lab.compare(model, X, y, **({"strategies": ["none"], "n_jobs": 1} | options))


def test_weighted_folds_equal_scikit_learns():
    X, y = rows_of()
    weight = np.random.default_rng(0).choice([0, 0.5, 4], len(y))
    result = plain(X, y, sample_weight=weight)
    for fold, row in result.folds.set_index("fold").iterrows():
        test = result.fold_of_row == fold
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit(X[~test], y[~test], logisticregression__sample_weight=weight[~test])
        score, w = model.predict_proba(X[test])[:, 1], {"sample_weight": weight[test]}
        assert row[["roc_auc", "average_precision", "brier", "f1_tuned"]].tolist() == (
            pytest.approx(
                [
                    metrics.roc_auc_score(y[test], score, **w),
                    metrics.average_precision_score(y[test], score, **w),
                    metrics.brier_score_loss(y[test], score, **w),
                    metrics.f1_score(y[test], score >= row["threshold"], **w),
                ]
            )
        )
    best = lab.choose_threshold(y, result.scores["none"], sample_weight=weight)
    assert result.threshold() == best.threshold


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, sample_weight=None):
        self.seen_, self.classes_ = (np.asarray(X), y, sample_weight), np.unique(y)
        return self

    def decision_function(self, X):
        return np.asarray(X)[:, 0]

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


@pytest.mark.parametrize("strategy", ["ros", "rus", "enn", "smote", "class_weight"])
def test_each_row_keeps_its_weight_through_a_sampler(strategy):
    X, y = rows_of(400)
    weight = X["amount"].to_numpy()
    model = make_pipeline("passthrough", Recorder())
    result = plain(X, y, model, strategies=[strategy], sample_weight=weight)
    rows, labels, given = result.refit().estimator_[-1].estimator_[-1].seen_
    expected = rows[:, 1].copy()
    if strategy == "smote":
        expected[len(y) :] = weight[y].mean()
    if strategy == "class_weight":
        expected *= len(y) / 2 / np.bincount(y)[labels]
    np.testing.assert_allclose(given, expected)


@pytest.mark.parametrize(
    "goal",
    [lab.MaxF(), lab.MinCost(1, 10), lab.FlagAtMost(0.03), lab.PrecisionAtLeast(0.3)],
)
def test_a_thinned_table_promises_what_the_real_rows_then_give(goal):
    X, y = rows_of(40_000, base=-5)
    kept = y | (np.arange(len(y)) % 15 == 0)
    result = plain(X[kept], y[kept], goal=goal, prevalence=y.mean())
    new, truth = rows_of(200_000, 1, base=-5)
    model = result.refit()
    score = model.predict_proba(new)[:, 1]
    real = lab.audit(truth, score, flags=model.predict(new), goal=goal)
    for promise, found in [
        (result.expected, real.metrics["estimate"]),
        (result.per_thousand, real.per_thousand["estimate"]),
    ]:
        assert found[promise.index].between(promise["low"], promise["high"]).all()
    assert score.mean() == pytest.approx(truth.mean(), rel=0.1)
    assert result.gives_probabilities
    unaware = plain(X[kept], y[kept], goal=goal).expected
    assert unaware["low"]["average_precision"] > 0.5 > real.metrics["high"].iloc[1]


def test_a_constant_cost_column_changes_nothing():
    X, y = rows_of()
    one = plain(X, y, goal=lab.MinCost(10, 70))
    own = plain(X, y, goal=lab.MinCost(10, pd.Series(70, X.index, name="loss")))
    np.testing.assert_allclose(own.expected["estimate"], one.expected["estimate"])
    assert (own.refit().predict(X.assign(loss=70)) == one.refit().predict(X)).all()


@pytest.mark.parametrize("seed", range(3))
def test_costs_from_a_column_are_cheaper_on_new_rows_and_as_promised(seed):
    X, y = rows_of(5000, seed)
    new, truth = rows_of(100_000, 9)

    def bill(result):
        flags = result.refit().predict(new)
        return np.mean(10 * (flags & ~truth) + new["amount"] * (~flags & truth))

    result = plain(X, y, goal=lab.MinCost(10, "amount"))
    assert bill(result) < 0.92 * bill(plain(X, y, goal=lab.MinCost(10, 110)))
    _, low, high = result.expected.loc["goal_value"]
    assert low < bill(result) < high < 2 * low
    model, limit = result.refit(), float(result.rule.split(" is ")[1].split()[0])
    score = model.predict_proba(X)[:, 1]
    assert (model.predict(X) == (score / (1 - score) * X["amount"] >= limit)).all()


def test_importances_find_the_feature_that_matters_and_not_the_one_memorised():
    X, y = rows_of()
    found = plain(X, y, lab.default_models()["forest"]).importances(n_jobs=1)
    assert found.index[0] == "risk"
    assert found["importance"]["risk"] > 0.1
    assert abs(found["importance"]["amount"]) < 0.05


def test_segments_add_up_to_the_folds():
    X, y = rows_of()
    result = plain(X, y)
    found = result.segments(result.fold_of_row)["estimate"].xs("recall", level=1)
    np.testing.assert_allclose(found, result.folds["recall"])
    table = result.per_thousand["estimate"]
    assert table["caught"] + table["missed"] == pytest.approx(1000 * y.mean())
    assert table["caught"] + table["false_alarms"] == pytest.approx(table["flagged"])


def test_a_moving_prevalence_is_a_caution_and_a_steady_one_is_not():
    X, y = rows_of(4000)
    assert not plain(X, y, time=X.index).cautions
    late, more = rows_of(1000, 1, base=-2)
    result = plain(pd.concat([X, late]), np.append(y, more), time=range(5000))
    assert "share of positives changed" in result.advice


def test_what_cannot_take_weights_or_costs_is_refused():
    X, y = rows_of(400)
    weight, by_row = {"sample_weight": X["amount"]}, {"goal": lab.MinCost(1, "amount")}
    for model, options, message in [
        (KNeighborsClassifier(), weight, "does not accept sample_weight"),
        (with_sampler(SMOTE(), LogisticRegression()), weight, "through SMOTE"),
        (None, {"sample_weight": ~y | (y.cumsum() == 1)}, "In one fold"),
        (LinearSVC(), by_row, "need probabilities"),
        (None, {"goal": lab.MinCost(1, "amuont")}, "Did you mean 'amount'"),
        (None, {"goal": lab.MinCost(1, "risk")}, "numbers of 0 or more"),
        (None, {"goal": lab.MinCost(1, X["amount"] / 2)}, "differ from that feature"),
        (None, {"goal": lab.MinCost(1, X["amount"].rename("loss") * y)}, "target away"),
        (None, {"prevalence": 0}, "between 0 and 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            plain(X, y, model, **options)
