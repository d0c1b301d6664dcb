"""What is reported is what the delivered model does on new rows."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import imbalance_lab as lab
from imbalance_lab.evaluation.advice import written_threshold
from imbalance_lab.metrics.thresholds import flag
from tests.examples import mixed_rows, rare_rows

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
        r"score (\S+) or more.* flagged (\S+)% of the rows and caught (\d+)% of the "
        r"positives, and (\d+)% of its alarms",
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
        (0.4, lab.PrecisionAtLeast(1), "cannot meet this floor"),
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
