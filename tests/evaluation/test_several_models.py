import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import imbalance_lab as lab
from imbalance_lab.auditing.measures import HEADLINE
from imbalance_lab.auditing.probabilities import misplaced_share
from imbalance_lab.evaluation import plan, workload
from imbalance_lab.metrics.truth import Truth
from tests.examples import mixed_rows, rare_rows, ring_rows, using

QUICK = {"line": LogisticRegression(), "curve": GaussianNB()}


def run(models, *rows, **options):
    return lab.compare(models, *rows, n_jobs=1, **options)


def test_each_candidate_scores_as_it_does_alone():
    models = lab.default_models()
    models["forest"].set_params(n_estimators=5)
    models["boosting"].set_params(max_iter=5)
    options = {"strategies": ["none", "rus"], "cv": 3}
    together = run(models, *mixed_rows(), **options)
    assert list(together.summary.index) == [
        f"{model}{remedy}" for model in models for remedy in ("", "+rus")
    ]
    for name, model in models.items():
        alone = run(model, *mixed_rows(), **options).scores.to_numpy()
        assert (together.scores[[name, f"{name}+rus"]].to_numpy() == alone).all()


def test_the_better_model_is_chosen_gets_the_remedies_and_does_what_was_expected():
    result = run(QUICK, *ring_rows(1000))
    assert (result.model, result.baseline) == ("curve", "curve")
    assert list(result.models.index) == ["line", "curve"]
    assert list(result.strategies.index) == list(lab.STRATEGIES)
    assert "line+ros" not in result.summary.index
    assert result.summary["verdict"]["line"] == "worse"
    X, y = ring_rows(30_000, seed=1)
    model = result.refit()
    scores, flags = model.predict_proba(X)[:, 1], model.predict(X)
    card = lab.scorecard(y, {"": flags}).iloc[0]
    truth = [lab.roc_auc(y, scores), lab.average_precision(y, scores)]
    truth += [card["precision"], card["recall"], flags.mean(), card["f1"]]
    assert list(result.expected.index) == HEADLINE
    assert (
        pd.Series(truth, HEADLINE)
        .between(result.expected["low"], result.expected["high"])
        .all()
    )
    assert (result.expected["high"] - result.expected["low"]).max() < 0.3


def test_expected_carries_no_winners_bonus():
    # Ten models of noise: the best row looks useful, and the procedure is not.
    models = {f"column {n}": using(n) for n in range(10)}
    best, expected = [], []
    for seed in range(5):
        rows = rare_rows(240, 45, 10, shift=0, seed=seed)
        result = run(models, *rows, strategies=["none"], cv=3)
        best.append(result.summary["roc_auc"].max())
        expected.append(result.expected["estimate"]["roc_auc"])
    assert np.mean(best) > 0.55
    assert np.mean(expected) == pytest.approx(0.5, abs=0.04)


def test_a_folds_choice_does_not_depend_on_its_own_labels():
    X, y = rare_rows(300, 60, 2, shift=0.7)
    folds, models = np.arange(300) % 3, {"first": using(0), "second": using(1)}
    chosen, overall = set(), set()
    for column in (0, 1):  # fold 0 is made to favour one model, then the other
        labels = y.copy()
        labels[folds == 0] = X[folds == 0, column] > 0.5
        result = run(models, X, labels, cv=PredefinedSplit(folds))
        chosen.add(result._outcome.choice_by_round[0].candidate.name)
        overall.add(result.model)
    assert (len(chosen), len(overall)) == (1, 2)


def test_with_one_candidate_expected_is_its_summary():
    result = run(LogisticRegression(), *rare_rows(), strategies=["ros"])
    assert (result.choice, result.model) == ("ros", None)
    assert result.expected["estimate"].tolist() == pytest.approx(
        result.summary.loc["ros", HEADLINE].tolist()
    )


def test_a_tie_goes_to_the_first_model_and_to_no_remedy():
    twins = {"b": LogisticRegression(), "a": LogisticRegression(C=1.01)}
    result = run(twins, *rare_rows(2000, 200), strategies=["none", "class_weight"])
    assert result.choice == "b"


@pytest.mark.parametrize("seed", range(3))
def test_a_cheaper_remedy_is_chosen_although_it_ranks_no_better(seed):
    result = run(
        lab.default_models()["logistic"],
        *lab.load_hypothyroid(),
        strategies=["none", "rus", "enn"],
        goal=lab.MinCost(1, 10),
        random_state=seed,
    )
    chosen, plain = result.summary.loc[result.choice], result.summary.loc["none"]
    assert chosen["goal_value"] < plain["goal_value"]
    assert chosen["verdict"] == "no clear difference"
    assert "best expected result" in result.advice


def test_a_model_that_fails_leaves_the_others():
    broken = {"broken": KNeighborsClassifier(5000)}
    result = run(broken | QUICK, *rare_rows(), strategies=["none"])
    assert result.summary["note"]["broken"].startswith("failed")
    assert result.choice in QUICK
    with pytest.raises(ValueError, match="No model could be fitted"):
        run(broken | {"too": broken["broken"]}, *rare_rows())


@pytest.mark.parametrize(
    "models", [{}, {1: GaussianNB()}, {"a+b": GaussianNB()}, {"a": "forest"}]
)
def test_a_bad_mapping_is_refused(models):
    with pytest.raises(ValueError, match=r"named with text|scikit-learn classifier"):
        run(models, *rare_rows())


def test_remedies_that_do_not_fit_are_listed_and_can_be_named(monkeypatch):
    monkeypatch.setattr(workload, "_MOST_WORK", 2.3)
    result = run(QUICK, *ring_rows())
    assert list(result.strategies.index) == ["none", "rus"]
    assert {*result.left_out, "none", "rus"} == set(lab.STRATEGIES)
    assert "name it with strategies=" in repr(result)
    named = run(QUICK, *ring_rows(), strategies=["none", "smote"])
    assert (named.left_out, len(named.summary)) == ({}, 4)


@pytest.mark.parametrize("positive", ["a", "z"])
def test_a_thinned_model_keeps_the_true_prevalence(monkeypatch, tmp_path, positive):
    monkeypatch.setattr(workload, "_MOST_ROWS", 1000)
    X, y = rare_rows(12_000, 600)
    labels = np.where(y, positive, "m")
    result = run({"line": LogisticRegression()}, X, labels, strategies=["none"])
    counts = result.summary.loc["line", ["negatives_before", "positives_before"]]
    assert counts.tolist() == pytest.approx([400, 400], abs=1)
    assert "line is trained on 4% of the negatives and 83%" in repr(result)
    lab.save_model(result.refit(), tmp_path / "m")
    model, (new, truth) = (
        lab.load_model(tmp_path / "m"),
        rare_rows(40_000, 2000, seed=1),
    )
    scores = model.predict_proba(new)[:, list(model.classes_).index(positive)]
    assert misplaced_share(Truth(truth == 1), scores) < 0.1
    odds = np.exp(model.decision_function(new))
    assert odds / (1 + odds) == pytest.approx(model.predict_proba(new)[:, 1])
    low, high = result.expected.loc["flagged", ["low", "high"]]
    assert low < np.mean(model.predict(new) == positive) < high
    alone = run(LogisticRegression(), X, labels, strategies=["none"])
    assert alone.summary["negatives_before"].item() == 9120


def test_plentiful_positives_tune_on_one_fold_that_the_fit_never_saw():
    folds = np.arange(10) % 5
    found = plan.Plan.nested(folds, np.arange(10), "", is_plentiful=True)
    assert len(found.fits()) == 8
    for test, [tuning] in found.rounds:
        assert {test.fold, tuning.fold}.isdisjoint(tuning.train)
    result = run(
        LogisticRegression(), *rare_rows(8000, 2000), strategies=["none", "rus"]
    )
    assert [len(each.tuning) for each in result._chosen.plan.rounds] == [1] * 5
    assert 0 < result.summary["ap_high"]["rus"] - result.summary["ap_low"]["rus"] < 0.02


@pytest.mark.parametrize(
    ("model", "strategy", "positives", "words"),
    [
        (LogisticRegression(), "none", 300, ""),
        (LogisticRegression(), "rus", 300, "are not probabilities: read that way"),
        (
            LogisticRegression(C=1e-3),
            "none",
            300,
            "are not probabilities: read that way",
        ),
        (ExtraTreesClassifier(20), "none", 15, "too few positives to show"),
        (SVC(), "none", 60, "this model gives none"),
    ],
)
def test_the_result_says_if_scores_are_not_probabilities(
    model, strategy, positives, words
):
    rows = rare_rows(10 * positives, positives)
    result = run(clone(model), *rows, strategies=[strategy])
    assert (
        result.gives_probabilities == (not words) == ("probabilit" not in result.advice)
    )
    assert words in result.advice


def test_misplaced_share_by_hand():
    positive, scores = np.arange(30) % 5 == 0, np.repeat([0.1, 0.5], [20, 10])
    assert misplaced_share(Truth(positive), scores) == pytest.approx((2 + 3) / 6)
