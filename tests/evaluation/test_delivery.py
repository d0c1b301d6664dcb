"""What is reported is what the delivered model does on new rows."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator
from xgboost import XGBClassifier

import imbalance_lab as lab
from imbalance_lab.auditing.rule import written_threshold
from imbalance_lab.evaluation.tuning import HeldOut, tuned_threshold
from imbalance_lab.metrics.thresholds import flag
from imbalance_lab.metrics.truth import Truth
from tests.examples import messages, mixed_rows, rare_rows

# The two riskiest categories are 15% of the rows and hold 48% of the positives; the
# third takes that to 75%. The riskiest alone is 5%, with 22%.
SHARES, RISKS = [0.6, 0.25, 0.1, 0.05], np.array([0.042, 0.108, 0.26, 0.44])


def categories(rows, seed):
    rng = np.random.default_rng(seed)
    kind = rng.choice(4, rows, p=SHARES)
    return pd.DataFrame({"kind": np.take(list("abcd"), kind)}), rng.random(
        rows
    ) < RISKS[kind]


def run(X, y, model=None, **options):
    model = LogisticRegression() if model is None else model
    return lab.compare(model, X, y, strategies=["none"], n_jobs=1, **options)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", [LogisticRegression(), RandomForestClassifier(5)])
@pytest.mark.parametrize(
    ("goal", "flagged"), [(lab.RecallAtLeast(0.6), "bcd"), (lab.FlagAtMost(0.08), "d")]
)
def test_with_few_distinct_scores_the_model_does_what_was_reported(
    goal, flagged, model, seed
):
    X, y = categories(2000, seed)
    order = np.argsort(y, kind="stable")  # sorted by class, as files often are
    result = run(X.iloc[order], y[order], model, goal=goal)
    new, truth = categories(20_000, 99)
    predicted = result.refit().predict(new)
    assert (predicted == new["kind"].isin(list(flagged))).all()
    reported = result.summary.loc["none"]
    assert recall_score(truth, predicted) == pytest.approx(reported["recall"], abs=0.08)
    assert predicted.mean() == pytest.approx(reported["flagged"], abs=0.02)
    alone = [result.refit().predict(pd.DataFrame({"kind": [k]}))[0] for k in "abcd"]
    assert alone == [k in flagged for k in "abcd"]


def test_a_small_tree_keeps_its_recall_on_average():
    shortfalls = []
    for seed in range(12):
        tree = DecisionTreeClassifier(max_depth=2)
        result = run(
            *rare_rows(1500, 150, seed=seed), tree, goal=lab.RecallAtLeast(0.6)
        )
        new, truth = rare_rows(20_000, 2000, seed=99)
        shortfalls.append(
            max(0, 0.6 - recall_score(truth, result.refit().predict(new)))
        )
    assert np.mean(shortfalls) < 0.015


@pytest.mark.parametrize("model", [LogisticRegression(), RandomForestClassifier(30)])
def test_with_smooth_scores_the_threshold_is_the_best_out_of_fold_one(model):
    X, y = rare_rows(2000, 200)
    result = run(X, y, model, goal=lab.MinCost(1, 5))
    best = lab.choose_threshold(y, result.scores["none"], lab.MinCost(1, 5))
    assert result.threshold() == result.refit().threshold == best.threshold
    new, truth = rare_rows(20_000, 2000, seed=1)
    predicted, reported = result.refit().predict(new), result.summary.loc["none"]
    assert recall_score(truth, predicted) == pytest.approx(reported["recall"], abs=0.08)
    assert precision_score(truth, predicted) == pytest.approx(
        reported["precision"], abs=0.08
    )


def test_a_budget_is_never_exceeded():
    X, y = rare_rows(1000, 100)
    result = run(X, y, RandomForestClassifier(10), goal=lab.FlagAtMost(0.05))
    assert result.folds["flagged"].max() <= 0.05
    model, richer = result.refit(), rare_rows(1000, 400, seed=1)[0]
    assert model.predict(X).sum() == model.predict(richer).sum() == 50
    scores, flags = model.predict_proba(richer)[:, 1], model.predict(richer) == 1
    assert scores[flags].min() >= scores[~flags].max()
    uncapped = model.set_params(budget=None).predict(richer)
    assert (uncapped == (scores >= model.threshold)).all()
    assert result.refit().budget == 0.05


@pytest.mark.parametrize(
    ("scores", "budget", "expected"),
    [
        ([3, 1, 2], None, [1, 0, 1]),
        ([2, 3, 2, 2], 0.5, [1, 1, 0, 0]),
        ([2, 3, 4], 0.5, [0, 0, 1]),
        ([3], 0.01, [1]),
        ([1], 0.01, [0]),
        ([5] * 100, 0.29, [1] * 29 + [0] * 71),  # 0.29 * 100 is 28.999...
    ],
)
def test_flags_by_hand(scores, budget, expected):
    assert flag(np.array(scores), 2, budget).tolist() == expected


@given(st.lists(st.floats(0, 1), min_size=1), st.floats(0, 1))
def test_a_written_threshold_flags_the_same_rows(scores, threshold):
    scores = np.array(scores)
    written = float(written_threshold(threshold, scores))
    assert ((scores >= written) == (scores >= threshold)).all()


def test_a_written_threshold_has_no_more_digits_than_it_needs():
    assert written_threshold(0.9997412, np.array([0.99971, 0.99978, 1])) == "0.99974"
    assert written_threshold(0.2345678, np.array([0.1, 0.3])) == "0.235"


@pytest.mark.parametrize("goal", [lab.RecallAtLeast(0.9), lab.FlagAtMost(0.03)])
def test_following_the_advice_gives_what_it_says(goal):
    X, y = rare_rows(3000, 300, shift=1.5)
    result = run(X, y, goal=goal)
    said = re.search(
        r"score (\S+) or more.* flag (\S+)% of the rows.* catch (\d+)% of the "
        r"positives.* with (\d+)% of its alarms",
        result.advice,
    )
    threshold, *shares = map(float, said.groups())
    new, truth = rare_rows(30_000, 3000, shift=1.5, seed=1)
    flags = result.refit().predict_proba(new)[:, 1] >= threshold
    found = flags.mean(), recall_score(truth, flags), precision_score(truth, flags)
    assert np.multiply(found, 100) == pytest.approx(shares, abs=5)
    assert ("up to the budget" in result.advice) == (goal.budget is not None)


@pytest.mark.parametrize(
    ("shift", "goal", "advice"),
    [
        (0, lab.MaxF(), "no clear sign that the model beats guessing"),
        (0.4, lab.PrecisionAtLeast(1), "cannot meet this constraint"),
        (0.4, lab.MinCost(1000, 1), "better than flagging nothing"),
    ],
)
def test_the_advice_declines_where_it_should(shift, goal, advice):
    X, y = rare_rows(600, 60, shift=shift)
    X[np.flatnonzero(y == 0)[:10]] += (
        8 * shift
    )  # negatives that outscore every positive
    assert advice in run(X, y, goal=goal).advice


@pytest.fixture(scope="module")
def model():
    return run(*mixed_rows()).refit()


NEW = mixed_rows(200, seed=1)[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"kind": NEW["kind"].replace("b", "B2")},
            r"'kind' has \d+ rows.*'B2'.*No row has \['b'\]",
        ),
        (
            {"kind": NEW["kind"].where(NEW.index < 60, "z")},
            "'kind' has 140 rows of 200",
        ),
        ({"kind": None}, "'kind' is empty in 100% of these rows, against 0%"),
        ({"load": np.nan}, "'load' is empty in 100%"),
        ({"load": NEW["load"].where(NEW.index < 5)}, "'load' is empty in 98%"),
    ],
)
def test_a_changed_column_is_refused_by_name(model, change, message):
    for method in (model.predict, model.predict_proba, model.decision_function):
        with pytest.raises(ValueError, match=message):
            method(NEW.assign(**change))


def test_a_few_unknown_categories_are_counted_and_a_subset_is_accepted(model):
    with pytest.warns(UserWarning, match=r"'kind' has 3 rows of 200 .*\['z'\]"):
        model.predict(NEW.assign(kind=NEW["kind"].where(NEW.index > 2, "z")))
    only = (NEW["kind"] == "a").to_numpy()
    assert (model.predict(NEW[only]) == model.predict(NEW)[only]).all()


def test_editing_a_delivered_model_leaves_the_comparison_alone():
    result = run(*rare_rows())
    threshold = result.threshold()
    result.refit().set_params(threshold=0.999)
    assert result.refit().threshold == threshold


EXCEPTIONS = {
    "check_classifiers_classes": "it fits on labels that do not include pos_label",
    "check_classifiers_train": "it expects predict to cut at 0.5, not at the threshold",
}


@pytest.mark.parametrize("estimator", [LogisticRegression(), RandomForestClassifier(5)])
def test_scikit_learns_estimator_checks(estimator):
    model = run(*rare_rows(), estimator).refit()
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {
        r["check_name"]: r["exception"] for r in results if r["status"] == "failed"
    }
    assert len(results) > 45
    assert failed.keys() <= EXCEPTIONS.keys(), failed
    # At the usual threshold, only the labels are left as a cause.
    check_estimator(
        model.set_params(threshold=0.5),
        on_skip=None,
        expected_failed_checks={
            "check_classifiers_classes": EXCEPTIONS["check_classifiers_classes"]
        },
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("estimator", "goal"),
    [
        (DecisionTreeClassifier(max_depth=3), lab.FlagAtMost(0.05)),
        (DecisionTreeClassifier(max_depth=3), lab.RecallAtLeast(0.8)),
        (SGDClassifier(), lab.PrecisionAtLeast(0.8)),
    ],
)
def test_the_advice_describes_the_model_even_if_the_folds_differ(estimator, goal, seed):
    result = run(*mixed_rows(900, seed), estimator, goal=goal, cv=3)
    flagged = result.refit().predict(mixed_rows(5000, 99)[0]).mean()
    if said := re.search(r"flag (\S+)% of the rows", result.advice):
        assert flagged == pytest.approx(float(said[1]) / 100, rel=0.25, abs=0.025)
        assert flagged > 0
    elif "cannot meet" not in result.advice:
        assert ("too many rows share the top score" in result.advice, flagged) == (
            True,
            0,
        )


def tuning(positive, scores, folds):
    return HeldOut(
        positive | True, Truth(positive), scores, folds, np.arange(len(folds))
    )


def test_a_tie_is_divided_without_regard_to_the_files_order():
    # The folds' models cannot tell the rows apart, so half holds half the positives.
    positive, folds = np.arange(400) >= 300, np.arange(400) % 2
    held_out, own = np.full(400, 0.5), np.where(np.arange(400) % 4 < 2, 0.2, 0.3)
    assert (
        tuned_threshold(lab.RecallAtLeast(0.9), tuning(positive, held_out, folds), own)
        < 0.2
    )


def test_smooth_scores_that_shift_a_little_keep_the_out_of_fold_threshold():
    rows, y = rare_rows(4000, 400)
    held_out, folds = rows.sum(axis=1), np.arange(4000) % 5
    found = tuned_threshold(lab.MaxF(), tuning(y == 1, held_out, folds), held_out + 0.3)
    assert found == lab.choose_threshold(y, held_out).threshold


def test_the_advice_goes_by_the_interval_and_by_every_fold():
    weak = run(*rare_rows(shift=0.15, seed=2))
    assert lab.roc_auc(rare_rows(seed=2)[1], weak.scores["none"]) > 0.5
    assert "no clear sign" in weak.advice
    good = run(*rare_rows(shift=2))
    X, y = rare_rows(shift=0.8)
    X[y.argmin()] += 9  # a negative that outscores all, except where it is tested
    uneven = run(X, y, goal=lab.PrecisionAtLeast(0.95))
    assert 0 < uneven.folds["recall"].isna().sum() < 5
    assert "cannot meet this constraint" in uneven.advice
    assert good.summary["threshold"].item() == good.folds["threshold"].median()


ENCODE = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
@pytest.mark.parametrize(
    ("dtype", "steps"),
    [
        (
            "str",
            [
                make_column_transformer(
                    (ENCODE, ["kind"]), (SimpleImputer(), ["load"])
                ),
                LogisticRegression(),
            ],
        ),
        (
            pd.CategoricalDtype(list("dbca")),
            [XGBClassifier(n_estimators=3, enable_categorical=True)],
        ),
        (
            pd.CategoricalDtype(list("dbca")),
            [
                FunctionTransformer(lambda X: X.assign(kind=X["kind"].cat.codes)),
                XGBClassifier(n_estimators=3),
            ],
        ),
    ],
)
def test_a_rows_score_does_not_depend_on_its_batch(dtype, steps, gap):
    X, y = mixed_rows()
    X = X[["kind", "load"]].astype({"kind": dtype})
    X.loc[:20, ["kind", "load"]] = np.nan
    model = run(X, y, make_pipeline(*steps), cv=3).refit()
    records = [{"kind": gap, "load": gap}, X.loc[50].to_dict()]
    alone = [model.predict_proba(pd.DataFrame([record]))[0] for record in records]
    np.testing.assert_allclose(alone, model.predict_proba(X)[[0, 50]])


def test_a_blank_text_column_is_refused():
    model = run(
        *messages(), make_pipeline(TfidfVectorizer(), LogisticRegression())
    ).refit()
    with pytest.raises(ValueError, match="is empty in 100%"):
        model.predict([""] * 50)


def test_a_forests_scores_for_its_own_rows_never_move_the_threshold():
    X, y = lab.load_wine()
    forest = RandomForestClassifier(20)
    result = lab.compare(forest, X, y, strategies=["ros"], cv=3, n_jobs=1)
    best = lab.choose_threshold(y, result.scores["ros"])
    assert result.threshold("ros") == best.threshold


@pytest.mark.parametrize(("shift", "is_worth_it"), [(0.45, False), (2.5, True)])
def test_the_advice_sets_a_cost_beside_that_of_no_model(shift, is_worth_it):
    result = run(*rare_rows(600, 60, shift=shift), goal=lab.MinCost(1, 200))
    assert "Flagging everything costs 0.9." in result.advice
    assert (result.expected["estimate"]["goal_value"] < 0.9) == is_worth_it
    assert ("do that instead" not in result.advice) == is_worth_it
