import re

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline, make_pipeline
from sklearn import ensemble
from sklearn import model_selection as selection
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.neural_network import MLPClassifier

import imbalance_lab as lab
from tests.examples import rare_rows

X, Y = rare_rows()
Boosting = ensemble.HistGradientBoostingClassifier


class NeverFitted(LogisticRegression):
    def fit(self, X, y):
        pytest.fail("a model was fitted before the refusal")


def run(model, X=X, y=Y, strategies=("none",), **options):
    return lab.compare(model, X, y, strategies=strategies, n_jobs=1, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 2}, "at least 3 folds"),
        ({"cv": selection.KFold(2)}, "at least 3 folds"),
        ({"cv": selection.TimeSeriesSplit()}, "every row exactly once"),
        ({"cv": selection.ShuffleSplit(random_state=0)}, "every row exactly once"),
        (
            {"cv": selection.RepeatedStratifiedKFold(random_state=0)},
            "every row exactly once",
        ),
        ({"cv": selection.KFold(), "y": np.sort(Y)}, "Fold 0 has no positives"),
        ({"y": np.arange(200) < 4}, "at least 5 positives, but there are 4.* cv=4"),
        ({"groups": np.where(Y, 0, np.arange(200))}, "in separate groups"),
        (
            {
                "groups": np.arange(200) % 9,
                "cv": [
                    (np.setdiff1d(range(200), t), t)
                    for t in np.arange(200).reshape(4, 50)
                ],
            },
            "one group in different folds",
        ),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"y": np.zeros(200)}, "only one class"),
        ({"y": np.arange(200) % 3}, "more than two classes"),
        ({"y": Y[:-1]}, "Lengths differ"),
        ({"y": [], "X": []}, "empty"),
        ({"y": ["a", "b"] * 100}, "Say which is positive"),
        ({"strategies": []}, "strategies is empty"),
        ({"strategies": [SMOTE()]}, "name them"),
        ({"strategies": ["smot"]}, "got 'smot'"),
        ({"strategies": {(1, 2): "none"}}, "named with text"),
        (
            {"X": pd.DataFrame({"a": ["?"] * 9 + list(X[9:, 0])}), "cv": 3},
            "'a' holds numbers as text",
        ),
        ({"goal": "f1"}, "goal must be"),
        ({"random_state": None}, "must be an integer"),
        (
            {
                "X": pd.DataFrame({"id": [f"r{i}" for i in range(900)]}),
                "y": np.arange(900) < 90,
            },
            "'id' has 900 different values",
        ),
    ],
)
def test_refused_before_any_fit(options, message):
    with pytest.raises(ValueError, match=message):
        run(NeverFitted(), **options)


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression, "forest"])
def test_only_classifiers(model):
    with pytest.raises(ValueError, match="must be a scikit-learn classifier"):
        run(model)


@pytest.mark.parametrize("positives", [8, 9])
def test_every_way_out_of_too_few_positives_works(positives):
    few = rare_rows(positives=positives)
    with pytest.raises(ValueError, match="Too few positives for 'smote'") as refusal:
        run(NeverFitted(), *few, ["none", "smote"])
    enough, folds, neighbours = map(
        int,
        re.search(
            r"at least (\d+).*cv=(\d+).*k_neighbors=(\d+)", str(refusal.value)
        ).groups(),
    )
    assert enough == 10
    results = [
        run(LogisticRegression(), *rare_rows(positives=enough), ["smote"]),
        run(LogisticRegression(), *few, {"smote": SMOTE(k_neighbors=neighbours)}),
        run(LogisticRegression(), *few, ["smote"], cv=folds),
    ]
    assert all(result.summary["roc_auc"].notna().all() for result in results)


def test_seven_positives_get_advice():
    with pytest.raises(ValueError, match=r"at least 10 positives.*k_neighbors=2"):
        run(NeverFitted(), *rare_rows(positives=7), None)


SEARCH = selection.GridSearchCV(NeverFitted(), {"C": [1, 2]})


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SEARCH, "GridSearchCV cross-validates inside"),
        (
            make_pipeline(CalibratedClassifierCV(NeverFitted())),
            "cross-validates inside",
        ),
        (Boosting(early_stopping=True), "early_stopping=False"),
        (MLPClassifier(early_stopping=True), "early_stopping=False"),
        (SGDClassifier(early_stopping=True), "early_stopping=False"),
        (
            ensemble.GradientBoostingClassifier(n_iter_no_change=2),
            "n_iter_no_change=None",
        ),
    ],
)
def test_inner_validation_behind_a_sampler_is_refused(model, message):
    with pytest.raises(ValueError, match=message):
        run(model, strategies=["none", "ros"])
    if not hasattr(model, "steps"):
        with pytest.raises(ValueError, match=message):
            run(make_pipeline(SMOTE(), model))


@pytest.mark.parametrize(
    "search", [selection.GridSearchCV, selection.RandomizedSearchCV]
)
@pytest.mark.parametrize(
    ("sampler", "grid"),
    [
        (SMOTE(), {"model__early_stopping": [False, True]}),
        (SMOTE(), [{"model__alpha": [1]}, {"model": [CalibratedClassifierCV()]}]),
        ("passthrough", {"sampler": [SMOTE()], "model__early_stopping": [True]}),
    ],
)
def test_a_grid_cannot_bring_inner_validation_in(search, sampler, grid):
    pipeline = Pipeline([("sampler", sampler), ("model", SGDClassifier())])
    with pytest.raises(ValueError, match="validate on resampled rows"):
        run(search(pipeline, grid))


def test_estimators_in_a_grid_are_seeded():
    forest = ensemble.RandomForestClassifier(3)
    pipeline = Pipeline([("sampler", "passthrough"), ("model", LogisticRegression())])
    grid = {"sampler": [SMOTE(k_neighbors=2)], "model": [forest]}
    search = selection.GridSearchCV(pipeline, grid, cv=2)
    pd.testing.assert_frame_equal(run(search, cv=3).scores, run(search, cv=3).scores)
    assert forest.random_state is None


def test_the_right_nesting_is_accepted():
    search = selection.GridSearchCV(
        make_pipeline(SMOTE(), LogisticRegression()),
        {"smote__k_neighbors": [2, 3]},
        cv=2,
    )
    assert run(search, cv=3).summary["roc_auc"].item() > 0.8


def test_automatic_early_stopping_is_refused_only_where_copies_switch_it_on():
    large = rare_rows(rows=9000, positives=300)
    with pytest.raises(ValueError, match="early stopping"):
        run(Boosting(), *large, ["none", "ros"], cv=3)
    assert (
        run(Boosting(max_iter=2), *large, ["rus"], cv=3).summary["roc_auc"].item() > 0.7
    )


def test_groups_and_identical_rows_are_chained_into_one_fold():
    rows = X.copy()
    rows[2:100:4] = rows[1:100:4]  # each links two neighbouring groups
    result = run(LogisticRegression(), rows, groups=np.arange(200) // 2)
    chains = result.fold_of_row[:100].reshape(25, 4)
    assert (chains == chains[:, :1]).all()
    assert "25 rows repeat another; identical rows share a fold" in result.grouping


def test_repeats_that_chance_explains_are_split():
    result = run(LogisticRegression(), X > 0.5)
    assert "split like any others" in result.grouping
    assert np.bincount(result.fold_of_row).tolist() == [40] * 5


def test_a_frozen_model_is_refused():
    with pytest.raises(ValueError, match="never refitted"):
        run(FrozenEstimator(LogisticRegression().fit(X, Y)))


def test_an_unseeded_splitter_takes_the_seed():
    cv = selection.StratifiedKFold(3, shuffle=True)
    first, second = (run(LogisticRegression(), cv=cv).fold_of_row for _ in range(2))
    assert first.tolist() == second.tolist()
    assert cv.random_state is None
