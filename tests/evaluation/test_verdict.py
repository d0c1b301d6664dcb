import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

import imbalance_lab as lab
from imbalance_lab.evaluation.differences import holm, paired_differences
from imbalance_lab.evaluation.verdict import judged
from tests.examples import rare_rows, using

WOBBLE = np.array([-2, -1, 0, 1, 2]) / 100


def differences(**gains):
    values = {"none": np.zeros(5)} | gains
    folds = pd.DataFrame(values).add(0.5).rename_axis("fold").reset_index()
    return paired_differences(folds.melt("fold", var_name="strategy"), "value", "none")


def test_holm_by_hand():
    pvalues = pd.Series([0.04, 0.01, np.nan, 0.03, 0.005])
    adjusted = holm(pvalues).sort_index()
    assert adjusted.to_dict() == pytest.approx({0: 0.06, 1: 0.03, 3: 0.06, 4: 0.02})
    assert holm(pvalues, unseen=1)[4] == pytest.approx(0.025)


@pytest.mark.parametrize(("goal", "sign"), [(lab.MaxF(), 1), (lab.MinCost(1, 5), -1)])
def test_the_verdict_follows_the_ranking_and_the_gain_follows_the_goal(goal, sign):
    gains = {
        "up": WOBBLE + 0.2,
        "down": WOBBLE - 0.2,
        "mixed": WOBBLE,
        "same": np.zeros(5),
        "broken": WOBBLE * np.nan,
    }
    in_goal_units = differences(**dict.fromkeys(gains, WOBBLE + 0.3))
    table = judged(differences(**gains), in_goal_units, "none", goal)
    unclear = ["no clear difference"] * 2
    assert table["verdict"].tolist() == [
        *["baseline", "better", "worse"],
        *unclear,
        "not measured",
    ]
    margin = stats.t.ppf(0.975, 4) * WOBBLE.std(ddof=1) * np.sqrt(0.45)
    assert table.loc["up", "largest_gain"] == pytest.approx(sign * 0.3 + margin)


def test_a_narrow_win_does_not_survive_many_rivals():
    assert differences(a=WOBBLE + 0.035)["pvalue"]["a"] < 0.05
    assert differences(a=WOBBLE + 0.035, b=WOBBLE, c=WOBBLE)["pvalue"]["a"] > 0.05


def test_the_words_carry_the_numbers():
    result = lab.compare(
        LogisticRegression(), *rare_rows(), strategies=["none", "rus"], n_jobs=1
    )
    ap = result.differences("average_precision").loc["rus"]
    f1 = result.differences().loc["rus"]
    areas = result.summary["average_precision"]
    assert ap["low"] < ap["difference"] < ap["high"]
    assert ap["difference"] == pytest.approx(areas["rus"] - areas["none"])
    ap, f1 = ("{:+.3f} ({:+.3f} to {:+.3f})".format(*row[:3]) for row in (ap, f1))
    line = f"rus: no clear difference. AP {ap}, F1 {f1}."
    assert result.verdict.splitlines()[-1] == line
    assert line in repr(result)


def test_intervals_cover_a_known_gap_and_find_it():
    # A model of one column ranks as that column does, so the true gap is known.
    def rows(count, seed):
        X, y = rare_rows(count, count // 10, 2, shift=0, seed=seed)
        return X + y[:, None] * [1.7, 1.2], y

    X, y = rows(400_000, 99)
    gap = lab.average_precision(y, X[:, 0]) - lab.average_precision(y, X[:, 1])
    models, found = {"weak": using(1), "strong": using(0)}, []
    for seed in range(20):
        result = lab.compare(models, *rows(1500, seed), strategies=["none"], n_jobs=1)
        assert result.baseline == "strong"
        found.append(result.summary.loc["weak"])
    table = pd.DataFrame(found)
    assert ((table["ap_low"] < -gap) & (-gap < table["ap_high"])).sum() >= 18
    assert (table["verdict"] == "worse").sum() >= 16


def test_copies_of_a_subject_do_not_narrow_the_interval():
    X, y = rare_rows(500, 80, 2)
    subject = np.repeat(np.arange(500), 6)

    def width(X, y, groups):
        models = {"first": using(0), "second": using(1)}
        result = lab.compare(models, X, y, groups=groups, strategies=["none"], n_jobs=1)
        return (result.summary["ap_high"] - result.summary["ap_low"]).max()

    assert width(X[subject], y[subject], subject) > 0.75 * width(X, y, None)


def test_a_remedy_that_really_helps_is_chosen_advised_and_refitted():
    # No split gains this much while the positives are rare.
    model = DecisionTreeClassifier(min_impurity_decrease=0.3)
    X, y = rare_rows(shift=3)
    result = lab.compare(model, X, y, strategies=["none", "enn", "ros"], n_jobs=1)
    assert result.choice == "ros"
    assert result.advice.startswith("Use ros, which is clearly better than the plain")
    assert result.threshold() == result.threshold("ros")
    new, truth = rare_rows(2000, 300, shift=3, seed=1)
    assert f1_score(truth, result.refit().predict(new)) > 0.7
    assert f1_score(truth, result.refit("none").predict(new)) < 0.7
