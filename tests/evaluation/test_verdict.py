from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

import imbalance_lab as lab
from imbalance_lab.evaluation.verdict import holm, judged
from tests.examples import rare_rows

WOBBLE = np.array([-2, -1, 0, 1, 2]) / 100


def folds(**gains):
    values = {"none": np.zeros(5)} | gains
    return pd.DataFrame(
        [
            (name, fold, 0.5 + gain)
            for name, row in values.items()
            for fold, gain in enumerate(row)
        ],
        columns=["strategy", "fold", "goal_value"],
    )


def test_holm_by_hand():
    adjusted = holm(pd.Series([0.04, 0.01, np.nan, 0.03, 0.005])).sort_index()
    assert adjusted.to_dict() == pytest.approx({0: 0.06, 1: 0.03, 3: 0.06, 4: 0.02})


@pytest.mark.parametrize(
    ("goal", "sign", "expected"),
    [
        (lab.MaxF(), 1, ["better", "worse"]),
        (lab.MinCost(1, 5), -1, ["worse", "better"]),
    ],
)
def test_direction_follows_the_goal(goal, sign, expected):
    table = judged(
        folds(
            up=WOBBLE + 0.2,
            down=WOBBLE - 0.2,
            mixed=WOBBLE,
            same=np.zeros(5),
            broken=WOBBLE * np.nan,
        ),
        "none",
        goal,
    )
    unclear = ["no clear difference"] * 2
    assert table["verdict"].tolist() == [
        "baseline",
        *expected,
        *unclear,
        "not measured",
    ]
    margin = stats.t.ppf(0.975, 4) * WOBBLE.std(ddof=1) * np.sqrt(0.45)
    assert table.loc["up", "largest_gain"] == pytest.approx(sign * 0.2 + margin)


def test_a_narrow_win_does_not_survive_many_rivals():
    assert (
        judged(folds(a=WOBBLE + 0.035), "none", lab.MaxF())["verdict"]["a"] == "better"
    )
    crowded = folds(a=WOBBLE + 0.035, b=WOBBLE, c=WOBBLE)
    assert judged(crowded, "none", lab.MaxF())["verdict"]["a"] == "no clear difference"


def test_the_words_carry_the_numbers():
    result = lab.compare(
        LogisticRegression(), *rare_rows(), strategies=["none", "ros"], n_jobs=1
    )
    ros = result.summary.loc["ros"]
    line = (
        f"ros: no clear difference ({ros['difference']:+.3f}); "
        f"it gains at most {ros['high']:.3f}."
    )
    assert result.verdict.splitlines()[1] == line
    assert line in repr(result)


@pytest.mark.parametrize(("goal", "sign"), [(lab.MaxF(), 1), (lab.MinCost(1, 5), -1)])
@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ({"a": 0.1, "b": 0.3, "c": 0.2, "bad": -0.4}, "b"),
        ({"a": 0.1, "bad": -0.4}, "a"),
        ({"unclear": 0.01, "bad": -0.4}, "none"),
    ],
)
def test_the_choice_is_the_best_of_the_clearly_better(goal, sign, gains, expected):
    result = lab.compare(
        LogisticRegression(), *rare_rows(), strategies=["none"], n_jobs=1
    )
    table = folds(**{name: sign * (WOBBLE + gain) for name, gain in gains.items()})
    assert replace(result, summary=judged(table, "none", goal)).choice == expected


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
