import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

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
