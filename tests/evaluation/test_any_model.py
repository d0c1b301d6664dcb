"""The classifiers that people use, from the real libraries, with any labels."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn import FunctionSampler
from imblearn import pipeline as imbalanced
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import InstanceHardnessThreshold, NeighbourhoodCleaningRule
from lightgbm import LGBMClassifier
from scipy import stats
from sklearn import config_context, ensemble, naive_bayes
from sklearn import model_selection as selection
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import f1_score, make_scorer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

import imbalance_lab as lab
from tests.examples import messages, mixed_rows, rare_rows

X, Y = mixed_rows()
NUMBERS, RARE = rare_rows()
TEXTS, SPAM = messages()
Boosting = ensemble.HistGradientBoostingClassifier
XGB, LGBM = XGBClassifier(n_estimators=8), LGBMClassifier(n_estimators=15)
BY_COLUMN = make_column_transformer(
    (OneHotEncoder(), ["kind"]), (StandardScaler(), [0, 2])
)
LABELS = [("fraud", "ok"), ("yes", "no"), (True, False), (False, True), (1, -1), (2, 7)]


def run(model, X=X, y=Y, strategies=("none",), **options):
    return lab.compare(model, X, y, strategies=strategies, cv=3, n_jobs=1, **options)


def by_hand(model, X, y, result):
    cv = selection.PredefinedSplit(result.fold_of_row)
    return selection.cross_val_predict(model, X, y, cv=cv, method="predict_proba")[:, 1]


@pytest.mark.parametrize(
    "model",
    [
        XGB,
        LGBM,
        Boosting(max_iter=10),
        ensemble.ExtraTreesClassifier(10),
        naive_bayes.GaussianNB(),
        make_pipeline(BY_COLUMN, XGB),
        make_pipeline(make_pipeline(BY_COLUMN, StandardScaler()), make_pipeline(SVC())),
        ensemble.VotingClassifier(
            [("a", XGB), ("b", LogisticRegression())], voting="soft"
        ),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_strategy_runs_and_the_model_predicts_new_rows(model):
    result = run(model, y=np.where(Y, "fraud", "ok"), strategies=None)
    assert (result.summary["roc_auc"] > 0.75).all()
    new, truth = mixed_rows(1000, seed=1)
    assert f1_score(truth, result.refit("smote").predict(new) == "fraud") > 0.5


@pytest.mark.parametrize(("rare", "common"), LABELS)
def test_labels_change_nothing_but_the_answers_spelling(rare, common):
    strategies = {
        "none": "none",
        "rus": "rus",
        "cleaning": NeighbourhoodCleaningRule(),
        "hardness": InstanceHardnessThreshold(estimator=LogisticRegression(), cv=2),
    }
    plain = run(XGB, strategies=strategies)
    named = run(XGB, y=np.where(Y, rare, common), strategies=strategies)
    assert plain.scores.notna().all(axis=None)
    pd.testing.assert_frame_equal(named.folds, plain.folds)
    expected = np.where(plain.refit("none").predict(X), rare, common)
    assert named.refit("none").predict(X).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(class_weight={"fraud": 9, "ok": 1}),
        naive_bayes.GaussianNB(priors=[0.9, 0.1]),
        selection.GridSearchCV(
            LogisticRegression(),
            {"C": [1e-4, 9]},
            scoring=make_scorer(f1_score, pos_label="fraud"),
        ),
    ],
)
def test_a_setting_that_names_a_label_still_means_it(model):
    y = np.where(RARE, "fraud", "ok")
    result = run(model, NUMBERS, y)
    expected = [
        clone(make_pipeline(StandardScaler(), model))
        .fit(NUMBERS[result.fold_of_row != 0], y[result.fold_of_row != 0])
        .predict_proba(NUMBERS[result.fold_of_row == 0])[:, 0]
    ]
    np.testing.assert_allclose(
        result.scores["none"][result.fold_of_row == 0], *expected
    )


def test_a_searchs_default_positive_class_is_the_rare_one():
    search = selection.GridSearchCV(
        LogisticRegression(), {"C": [1e-4, 9]}, scoring="f1"
    )
    model = run(search, NUMBERS, np.where(RARE, "fraud", "ok")).refit()
    assert model.estimator_[-1].estimator_.best_params_ == {"C": 9}


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(
            n_estimators=8, monotone_constraints=(1, 0, -1), enable_categorical=True
        ),
        LGBMClassifier(
            n_estimators=15, monotone_constraints=[1, 0, -1], verbose=-1, n_jobs=1
        ),
        Boosting(max_iter=10, monotonic_cst=[1, 0, -1]),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_booster_gets_gaps_and_categories_in_their_places(model):
    result = run(model)
    as_it_takes_them = X.astype({"kind": "category"}).set_axis(list("abc"), axis=1)
    expected = by_hand(model, as_it_takes_them, Y, result)
    np.testing.assert_allclose(result.scores["none"], expected, atol=1e-6)


def test_codes_that_a_setting_calls_categories_are_not_scaled_or_interpolated():
    coded = X.assign(kind=pd.factorize(X["kind"])[0]).to_numpy()
    model = Boosting(max_iter=10, categorical_features=[1])
    result = run(model, coded, strategies=["none", "smote"])
    np.testing.assert_allclose(result.scores["none"], by_hand(model, coded, Y, result))
    booster = result.refit("smote").estimator_[-1].estimator_
    assert booster.is_categorical_.tolist() == [False, True, False]


def test_a_setting_by_position_is_refused_where_encoding_would_move_columns():
    with pytest.raises(
        ValueError, match=r"monotonic_cst refers to columns.*\['kind'\]"
    ):
        run(ensemble.RandomForestClassifier(monotonic_cst=[1, 0, -1]))


@pytest.mark.parametrize("kind", ["MultinomialNB", "ComplementNB", "BernoulliNB"])
def test_counts_stay_counts(kind):
    counts = np.random.default_rng(0).poisson(1 + RARE[:, None] * np.arange(8) / 3)
    model = getattr(naive_bayes, kind)()
    result = run(model, counts, RARE, None)
    np.testing.assert_allclose(
        result.scores["none"], by_hand(model, counts, RARE, result)
    )
    assert result.scores.notna().all(axis=None)


def test_a_forest_sees_that_a_cell_is_missing():
    rng = np.random.default_rng(0)
    column = rng.integers(0, 3, 200) + np.where(RARE, np.nan, 0)
    rows = np.c_[column, rng.normal(size=200)]
    result = run(ensemble.RandomForestClassifier(10), rows, RARE, ["none", "smote"])
    assert (result.summary["roc_auc"] > 0.99).all()


@pytest.mark.parametrize(
    ("rows", "vectoriser"),
    [
        (TEXTS, TfidfVectorizer()),
        (pd.Series(TEXTS), make_pipeline(CountVectorizer())),
        (pl.Series(TEXTS), TfidfVectorizer()),
        (pd.DataFrame({"body": TEXTS}), TfidfVectorizer()),
        (
            pd.DataFrame({"id": range(300), "body": TEXTS}),
            make_column_transformer((TfidfVectorizer(), "body")),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_samplers_run_after_the_vectoriser(rows, vectoriser):
    result = run(make_pipeline(vectoriser, LogisticRegression()), rows, SPAM, None)
    is_counts = hasattr(vectoriser, "steps")
    if not is_counts:
        steps = TfidfVectorizer(), SMOTE(random_state=0), LogisticRegression()
        expected = by_hand(imbalanced.make_pipeline(*steps), TEXTS, SPAM, result)
        np.testing.assert_allclose(result.scores["smote"], expected, atol=1e-9)
    assert (result.summary["roc_auc"].drop("smoteenn") > 0.95).all()
    assert f1_score(SPAM, result.refit("smote").predict(rows)) > 0.9


@pytest.mark.parametrize("model", [LogisticRegression(), XGB, Boosting(max_iter=5)])
def test_sparse_rows(model):
    rows = TfidfVectorizer().fit_transform(TEXTS)
    result = run(model, rows.tocoo(), SPAM, ["none", "ros", "smote", "enn"])
    given = rows.toarray() if isinstance(model, Boosting) else rows
    np.testing.assert_allclose(
        result.scores["none"], by_hand(model, given, SPAM, result)
    )
    assert (
        result.summary["positives_after"]["smote"]
        == result.summary["negatives_before"]["smote"]
    )
    assert result.refit("smote").predict(rows).shape == (300,)


@pytest.mark.parametrize(
    "model", [LogisticRegression(), make_pipeline(BY_COLUMN, LGBM)]
)
def test_polars_gives_what_pandas_gives_and_is_matched_by_name(model):
    polars = pl.DataFrame({name: X[name].tolist() for name in X}).fill_nan(None)
    polars = polars.cast({"kind": pl.Categorical})
    result = run(model, polars, pl.Series(Y), ["none", "smote"])
    expected = run(model, strategies=["none", "smote"])
    pd.testing.assert_frame_equal(result.scores, expected.scores)
    swapped = polars.select("load", "kind", "size [mm]")
    for fitted in (result.refit("none"), expected.refit("none")):
        np.testing.assert_array_equal(
            fitted.predict_proba(swapped), fitted.predict_proba(X)
        )


@pytest.mark.parametrize(
    "model",
    [
        ensemble.StackingClassifier([("a", LogisticRegression()), ("b", XGB)], cv=2),
        selection.GridSearchCV(XGB, {"max_depth": [1, 2]}, cv=2),
        selection.GridSearchCV(
            make_pipeline(BY_COLUMN, XGB), {"xgbclassifier__max_depth": [2]}, cv=2
        ),
        CalibratedClassifierCV(SVC(), cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_by_default_only_the_samplers_are_left_out_for_inner_validation(model):
    summary = run(model, strategies=None).summary
    assert summary["roc_auc"].dropna().index.tolist() == ["none", "class_weight"]
    assert summary["recall_default"]["class_weight"] > summary["recall_default"]["none"]
    assert summary["note"]["smote"].startswith("not run: ")


@pytest.mark.parametrize(
    "setting",
    [
        {"enable_metadata_routing": True},
        {"transform_output": "pandas"},
        {"transform_output": "polars"},
    ],
)
@pytest.mark.parametrize("is_piped", [False, True])
def test_scikit_learns_global_settings_change_nothing(setting, is_piped):
    encode = clone(BY_COLUMN).set_params(onehotencoder__sparse_output=False)
    model = naive_bayes.GaussianNB()
    model = make_pipeline(encode, model) if is_piped else model
    expected = run(model, strategies=None)
    with config_context(**setting):
        result = run(model, strategies=None)
        final = result.refit("class_weight")
    pd.testing.assert_frame_equal(result.scores, expected.scores)
    assert (final.predict(X) == expected.refit("class_weight").predict(X)).all()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (
            make_pipeline(SMOTE(), LogisticRegression()),
            "imblearn.pipeline.make_pipeline",
        ),
        (
            imbalanced.make_pipeline(
                make_pipeline(StandardScaler()), SMOTE(), LogisticRegression()
            ),
            "List the inner one's steps",
        ),
        (SVC(probability=True), "Leave that setting out"),
        (
            selection.RandomizedSearchCV(
                imbalanced.make_pipeline(SMOTE(), SGDClassifier()),
                {"sgdclassifier__early_stopping": stats.bernoulli(0.1)},
            ),
            "early_stopping=False",
        ),
    ],
)
def test_what_cannot_work_is_refused_with_the_way_out(model, message):
    with pytest.raises(ValueError, match=message):
        run(model, NUMBERS, RARE, ["none", "ros"])


@pytest.mark.parametrize(
    ("model", "remedy"),
    [
        (
            LogisticRegression(class_weight="balanced"),
            "weighted by class_weight='balanced'",
        ),
        (
            XGBClassifier(n_estimators=3, scale_pos_weight=6),
            "weighted by scale_pos_weight=6",
        ),
        (
            LGBMClassifier(n_estimators=3, is_unbalance=True),
            "weighted by is_unbalance=True",
        ),
        (
            selection.GridSearchCV(
                LogisticRegression(), {"class_weight": [None, "balanced"]}
            ),
            "weighted by class_weight='balanced'",
        ),
        (naive_bayes.GaussianNB(priors=[0.5, 0.5]), "weighted by priors="),
        (imbalanced.make_pipeline(SMOTE(), LogisticRegression()), "resampled by SMOTE"),
        (
            BalancedRandomForestClassifier(5),
            "resampled by BalancedRandomForestClassifier",
        ),
    ],
)
def test_a_rebalanced_model_is_named_and_never_corrected_twice(model, remedy):
    result = run(model, NUMBERS, RARE, ["none", "ros", "class_weight"])
    assert result.summary["roc_auc"].notna().tolist() == [True, False, False]
    assert result.summary["note"].str.contains(remedy).all()
    assert f"The tuned model {remedy}" in result.verdict
    assert f"Use the model {remedy}" in result.advice


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(n_estimators=3, scale_pos_weight=1),
        LogisticRegression(class_weight={0: 1, 1: 1}),
    ],
)
def test_even_weights_are_plain(model):
    assert run(model, NUMBERS, RARE, ["none", "ros"]).verdict.startswith("Plain")


def test_any_error_of_one_strategy_fails_it_alone():
    def broken(X, y):
        raise KeyError("lost")

    strategies = {"none": "none", "mine": FunctionSampler(func=broken), "ros": "ros"}
    notes = run(LogisticRegression(), strategies=strategies).summary["note"]
    assert notes.tolist() == ["", "failed: 'lost'", ""]


@pytest.mark.parametrize("model", [XGB, LGBM])
def test_a_booster_keeps_to_one_thread(model):
    assert run(model).refit().estimator_[-1].estimator_.n_jobs == 1


def test_an_inner_splitter_takes_the_seed():
    cv = selection.StratifiedKFold(3, shuffle=True)
    model = CalibratedClassifierCV(LogisticRegression(), cv=cv)
    pd.testing.assert_frame_equal(run(model).scores, run(model).scores)
    assert cv.random_state is None


@pytest.mark.parametrize(
    "cv", [3, selection.KFold(3, shuffle=True), selection.GroupKFold(3)]
)
def test_groups_reach_a_search_inside_the_estimator(cv):
    subject = np.repeat(range(200), 4)
    noise, y = rare_rows(shift=0, positives=60)
    rows = noise[subject] + np.random.default_rng(0).normal(0, 1e-3, (800, 3))
    search = selection.GridSearchCV(
        KNeighborsClassifier(), {"n_neighbors": [1]}, cv=cv, scoring="roc_auc"
    )
    mixed = np.random.default_rng(0).permutation(800)
    result = run(
        make_pipeline(StandardScaler(), search),
        rows[mixed],
        y[subject][mixed],
        groups=subject[mixed],
    )
    assert result.refit().estimator_[-1].estimator_[-1].best_score_ < 0.6


def test_groups_that_cannot_reach_an_inner_split_are_refused():
    model = selection.GridSearchCV(CalibratedClassifierCV(), {"method": ["sigmoid"]})
    with pytest.raises(
        ValueError, match="CalibratedClassifierCV cross-validates on only"
    ):
        run(model, groups=np.arange(400) // 2)


def test_a_search_that_would_score_the_wrong_class_is_refused():
    model = LogisticRegression(class_weight={1: 1, 2: 3})
    with pytest.raises(ValueError, match="scoring='recall' measures class 1"):
        run(selection.GridSearchCV(model, {}, scoring="recall"), y=Y + 1)
