"""Nothing that is learned for an outer fold may depend on that fold's rows."""

import numpy as np
import pytest
from imblearn.base import BaseSampler
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import imbalance_lab as lab
from tests.examples import rare_rows

FOLD_OF_ROW = np.arange(200) % 5


def learned(monkeypatch, X, y):
    """Return what each scaler, sampler and model was given, and the thresholds."""
    given = []

    def spy_on(owner, method):
        original = getattr(owner, method)

        def spy(self, X, *args, **options):
            given.append((owner.__name__, np.array(X).tobytes()))
            return original(self, X, *args, **options)

        patch.setattr(owner, method, spy)

    with monkeypatch.context() as patch:
        spy_on(StandardScaler, "fit")
        spy_on(BaseSampler, "fit_resample")
        spy_on(LogisticRegression, "fit")
        result = lab.compare(
            LogisticRegression(), X, y, cv=PredefinedSplit(FOLD_OF_ROW), n_jobs=1
        )
    return given, result.folds.pivot(
        index="fold", columns="strategy", values="threshold"
    )


@pytest.mark.parametrize("fold", range(5))
def test_replacing_a_test_fold_changes_nothing_learned_for_it(monkeypatch, fold):
    X, y = rare_rows(positives=50)
    X[::7, 0] = np.nan  # so that the medians are on trial too
    other_X, other_y, test = X.copy(), y.copy(), fold == FOLD_OF_ROW
    other_X[test], other_y[test] = X[test] * 2 + 1, y[test][::-1]

    given, thresholds = learned(monkeypatch, X, y)
    other_given, other_thresholds = learned(monkeypatch, other_X, other_y)

    assert thresholds.loc[fold].equals(other_thresholds.loc[fold])
    assert not thresholds.drop(fold).equals(other_thresholds.drop(fold))
    # Of the 15 training sets, 5 serve this fold: one to test, four to tune.
    assert {kind for kind, _ in given} == {
        "StandardScaler",
        "BaseSampler",
        "LogisticRegression",
    }
    unchanged = [a == b for a, b in zip(given, other_given, strict=True)]
    by_training_set = np.reshape(unchanged, (15, -1))
    assert by_training_set.all(axis=1).sum() == by_training_set.any(axis=1).sum() == 5
    assert by_training_set[fold].all()


def memoriser_auc(X, y, **options):
    result = lab.compare(
        KNeighborsClassifier(1),
        X,
        y,
        strategies=["none", "ros", "smote"],
        n_jobs=1,
        **options,
    )
    return result.summary["roc_auc"].max()


def test_noise_stays_noise_when_rows_repeat():
    X, y = rare_rows(shift=0, positives=50)
    X, y = np.repeat(X, 4, axis=0), np.repeat(y, 4)
    assert memoriser_auc(X, y) < 0.62
    assert (
        memoriser_auc(
            X, y, cv=PredefinedSplit(np.random.default_rng(0).integers(3, size=800))
        )
        < 0.62
    )


def test_noise_stays_noise_when_subjects_repeat():
    X, y = rare_rows(shift=0, positives=50)
    subject = np.repeat(range(200), 4)
    X = X[subject] + np.random.default_rng(0).normal(0, 1e-3, (800, 3))
    assert memoriser_auc(X, y[subject]) > 0.95
    assert memoriser_auc(X, y[subject], groups=subject.astype(str)) < 0.62


def test_copied_positives_are_noticed_among_chance_repeats():
    X = np.random.default_rng(0).integers(0, 8, (240, 3))
    y = np.arange(240) % 12 == 0
    rows = np.r_[np.arange(240), np.tile(np.flatnonzero(y), 3)]
    assert memoriser_auc(X[rows], y[rows]) < 0.62


def test_copies_are_noticed_in_a_single_column():
    X, y = rare_rows(shift=0, positives=50, columns=1)
    assert memoriser_auc(np.repeat(X, 4, axis=0), np.repeat(y, 4)) < 0.62
