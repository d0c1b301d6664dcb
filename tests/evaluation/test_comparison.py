import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import EditedNearestNeighbours, RandomUnderSampler
from scipy import stats
from sklearn import metrics
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import imbalance_lab as lab
from tests.examples import rare_rows

X, Y = rare_rows()


def run(model=None, X=X, y=Y, strategies=("none",), **options):
    model = LogisticRegression() if model is None else model
    return lab.compare(model, X, y, strategies=strategies, **{"n_jobs": 1} | options)


def plain_nested_loop(pipeline):
    """Twenty-five fits, with nothing from the package."""
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, Y))
    fold_of_row = np.argmax(
        [np.isin(range(len(Y)), test) for _, test in splits], axis=0
    )
    for train, test in splits:
        inner = PredefinedSplit(fold_of_row[train])
        tuning = cross_val_predict(
            pipeline, X[train], Y[train], cv=inner, method="predict_proba"
        )[:, 1]

        def merit(cut, tuning=tuning, truth=Y[train]):
            return 2 * truth[tuning >= cut].sum() / (
                truth.sum() + (tuning >= cut).sum()
            ), cut

        cut = max(tuning, key=merit)
        model = clone(pipeline).fit(X[train], Y[train])
        score = model.predict_proba(X[test])[:, 1]
        yield {
            "roc_auc": metrics.roc_auc_score(Y[test], score),
            "average_precision": metrics.average_precision_score(Y[test], score),
            "brier": metrics.brier_score_loss(Y[test], score),
            "f1_default": metrics.f1_score(Y[test], model.predict(X[test])),
            "threshold": cut,
            "f1_tuned": metrics.f1_score(Y[test], score >= cut),
            "goal_value": metrics.f1_score(Y[test], score >= cut),
            "precision": metrics.precision_score(
                Y[test], score >= cut, zero_division=np.nan
            ),
            "recall": metrics.recall_score(Y[test], score >= cut),
        }


@pytest.mark.parametrize(
    "model", [LogisticRegression(), RandomForestClassifier(5, random_state=0)]
)
def test_equal_to_a_plain_nested_loop(model):
    pipelines = {
        "none": [model],
        "ros": [RandomOverSampler(random_state=0), model],
        "smote": [SMOTE(random_state=0), model],
        "rus": [RandomUnderSampler(random_state=0), model],
        "enn": [EditedNearestNeighbours(), model],
        "smoteenn": [SMOTEENN(random_state=0), model],
        "class_weight": [clone(model).set_params(class_weight="balanced")],
    }
    result = run(model, strategies=None)
    assert result.summary.index.tolist() == list(pipelines)
    for name, steps in pipelines.items():
        expected = pd.DataFrame(
            plain_nested_loop(make_pipeline(StandardScaler(), *steps))
        )
        found = result.folds[result.folds["strategy"] == name]
        np.testing.assert_allclose(found[expected.columns], expected, atol=1e-12)
        assert result.summary.loc[name, "f1_tuned"] == pytest.approx(
            expected["f1_tuned"].mean()
        )


def test_interval_is_the_corrected_t_interval():
    result = run(strategies=["none", "rus"])
    plain, rus = result.folds["goal_value"].to_numpy().reshape(2, 5)
    error = np.sqrt(np.var(rus - plain, ddof=1) * (1 / 5 + 40 / 160))
    expected = stats.t.interval(0.95, 4, np.mean(rus - plain), error)
    assert result.summary.loc["rus", ["low", "high"]].tolist() == pytest.approx(
        expected
    )


def test_same_result_for_any_n_jobs_and_another_for_another_seed():
    def folds(**options):
        return run(
            RandomForestClassifier(5), strategies=["none", "smoteenn"], **options
        ).folds

    pd.testing.assert_frame_equal(folds(), folds(n_jobs=2), check_exact=True)
    assert not folds().equals(folds(random_state=1))


@pytest.mark.parametrize("model", [LogisticRegression(), SVC()])
@pytest.mark.parametrize(
    ("rare", "common"), [("fraud", "ok"), (0, 1), (False, True), (7, 3)]
)
def test_the_rarer_class_is_positive_whatever_its_name(model, rare, common):
    result = run(model, y=np.where(Y, rare, common))
    assert result.pos_label == rare
    for column in ("roc_auc", "f1_tuned", "f1_default"):
        assert result.summary[column].item() == pytest.approx(
            run(model).summary[column].item(), abs=0.01
        )


def test_pos_label_overrules_rarity():
    result = run(pos_label=0)
    assert result.pos_label == 0
    assert result.summary["average_precision"].item() > 0.9


def test_a_pipeline_gets_the_callers_columns():
    patients, y = (part[:600] for part in lab.load_hypothyroid())
    patients = patients[["age", "sex", "TSH", "sick"]]
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["age", "TSH"]),
        (OneHotEncoder(handle_unknown="ignore"), ["sex", "sick"]),
    )
    pipeline = make_pipeline(prepare, LogisticRegression())
    result = run(pipeline, patients, y, None, cv=3)
    expected = cross_val_score(
        pipeline, patients, y, cv=PredefinedSplit(result.fold_of_row), scoring="roc_auc"
    )
    assert result.summary.loc["none", "roc_auc"] == pytest.approx(
        expected.mean(), abs=1e-12
    )
    assert (result.summary["roc_auc"] > 0.85).all()


def test_gaps_are_filled_for_a_pipeline_that_cannot_take_them():
    gappy = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    piped = run(make_pipeline(StandardScaler(), LogisticRegression()), gappy)
    np.testing.assert_allclose(piped.folds["brier"], run(X=gappy).folds["brier"])


def test_a_bare_model_takes_text_and_gaps():
    result = run(None, *lab.load_hypothyroid(), None, cv=3)
    assert (result.summary["roc_auc"] > 0.95).all()


def test_a_failed_strategy_is_reported_and_the_rest_finish():
    result = run(
        X=np.arange(60)[:, None],
        y=np.arange(60) % 2,
        strategies=["none", "smoteenn"],
        cv=PredefinedSplit(np.arange(60) // 12),
    )
    assert result.summary["roc_auc"].isna().tolist() == [False, True]
    assert "erased every row" in result.summary.loc["smoteenn", "note"]
    assert "erased every row" in repr(result)


def test_weights_fall_back_to_sample_weight_or_fail_with_a_reason():
    both = ["none", "class_weight"]
    assert (
        run(GaussianNB(), strategies=both).summary["recall_default"].diff().iloc[1]
        > 0.1
    )
    assert (
        "accepts neither"
        in run(KNeighborsClassifier(), strategies=both).summary["note"].iloc[1]
    )


def test_undefined_cells_are_missing_with_a_reason():
    summary = run(SVC(C=1e-3)).summary.iloc[0]
    assert summary[["brier", "precision_default"]].isna().all()
    assert "no probabilities" in summary["note"]
    assert "nothing flagged" in summary["note"]

    noise = run(None, *rare_rows(shift=0), goal=lab.PrecisionAtLeast(1)).summary.iloc[0]
    assert noise[["goal_value", "threshold", "precision"]].isna().all()
    assert "no threshold met the constraint" in noise["note"]


def test_cost_is_per_held_out_row():
    folds = run(goal=lab.MinCost(1, 5)).folds
    tp = 6 * folds["recall"]
    cost = (tp / folds["precision"] - tp + 5 * (6 - tp)) / 40
    np.testing.assert_allclose(folds["goal_value"], cost)


def test_differences_need_a_plain_model():
    assert run(strategies={"mine": SMOTE(), "plain": "none"}).baseline == "plain"
    with pytest.raises(ValueError, match='add "none"'):
        run(strategies=["ros"]).differences()
    with pytest.raises(ValueError, match="measure must be one of"):
        run().differences("auc")


def test_the_summary_counts_what_each_sampler_leaves():
    summary = run(None, *rare_rows(shift=9), strategies=None).summary
    assert set(summary["positives_before"]) == {24}
    assert set(summary["negatives_before"]) == {136}
    after = summary[["positives_after", "negatives_after"]].T.to_dict("list")
    assert (after["none"], after["ros"], after["rus"]) == (
        [24, 136],
        [136, 136],
        [24, 24],
    )
    noted = summary["note"][summary["note"] != ""]
    assert noted.to_dict() == {"enn": "the sampler left the class sizes as they were"}


@pytest.mark.parametrize(
    ("sampler", "kind"),
    [
        (RandomUnderSampler(sampling_strategy={0: 4}), "negatives"),
        (RandomUnderSampler(sampling_strategy={1: 4}), "positives"),
        (
            make_pipeline(SMOTE(), RandomUnderSampler(sampling_strategy={0: 20})),
            "negatives",
        ),
    ],
)
def test_a_sampler_that_nearly_erases_a_class_is_noted(sampler, kind):
    assert f"removed most of the {kind}" in repr(run(strategies={"mine": sampler}))
