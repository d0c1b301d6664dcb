from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import confusion_matrix_at_thresholds, precision_recall_curve

import imbalance_lab as lab
from tests.examples import FAWCETT, scored_rows


@given(scored_rows())
def test_table_equals_scikit_learn(rows):
    table = lab.threshold_table(*rows)
    tn, fp, fn, tp, cuts = confusion_matrix_at_thresholds(*rows)
    precision, recall, _ = (column[-2::-1] for column in precision_recall_curve(*rows))
    expected = [
        cuts,
        tp,
        fp,
        fn,
        tn,
        precision,
        recall,
        fp / (fp + tn),
        2 * tp / (2 * tp + fp + fn),
    ]
    assert " ".join(table) == "threshold tp fp fn tn precision recall fpr f1"
    np.testing.assert_allclose(table.T, expected, rtol=0, atol=1e-12)


# Each goal's merit in exact fractions, or None where it forbids the cut.
ORACLES = [
    (lab.MaxF(), lambda tp, fp, fn, n: Fraction(2 * tp, 2 * tp + fp + fn)),
    (lab.MaxF(2), lambda tp, fp, fn, n: Fraction(5 * tp, 5 * tp + fp + 4 * fn)),
    (lab.MinCost(0.1, 0.3), lambda tp, fp, fn, n: -fp - 3 * fn),
    (lab.MinCost(7, 1), lambda tp, fp, fn, n: -7 * fp - fn),
    (
        lab.RecallAtLeast(0.7),
        lambda tp, fp, fn, n: Fraction(tp, tp + fp) if 3 * tp >= 7 * fn else None,
    ),
    (
        lab.PrecisionAtLeast(0.6),
        lambda tp, fp, fn, n: tp if tp and 2 * tp >= 3 * fp else None,
    ),
    (
        lab.FlagAtMost(0.3),
        lambda tp, fp, fn, n: tp if 10 * (tp + fp) <= 3 * n else None,
    ),
]


@pytest.mark.parametrize(("goal", "merit"), ORACLES)
@given(rows=scored_rows())
def test_choice_equals_trying_every_cut(goal, merit, rows):
    y, score = rows
    allowed = []
    for cut in [np.inf, *score]:
        tp, fp = (int(np.sum(score[y == label] >= cut)) for label in (1, 0))
        value = merit(tp, fp, int(y.sum()) - tp, len(y))
        if value is not None:
            allowed.append((value, cut, tp, fp))
    if allowed:
        point = lab.choose_threshold(y, score, goal)
        assert (point.threshold, point.tp, point.fp) == max(allowed)[1:]
    else:
        with pytest.raises(ValueError, match="No threshold reaches a precision"):
            lab.choose_threshold(y, score, goal)


@given(scored_rows())
def test_point_is_a_row_of_the_table(rows):
    point, table = lab.choose_threshold(*rows), lab.threshold_table(*rows)
    assert vars(point) == table[table["threshold"] == point.threshold].iloc[0].to_dict()


def test_fawcetts_best_accuracy():
    point = lab.choose_threshold(*FAWCETT, lab.MinCost(1, 1))
    assert (point.threshold, (point.tp + point.tn) / 20) == (0.54, 0.70)


def test_flagging_nothing_has_no_precision():
    point = lab.choose_threshold([1, 0], [0.1, 0.9], lab.MinCost(5, 1))
    assert (point.threshold, point.tp, point.fp, point.recall) == (np.inf, 0, 0, 0)
    assert np.isnan(point.precision)


def test_float32_threshold_flags_its_own_row():
    score = np.array([0.1, 0.7], dtype=np.float32)
    cut = lab.choose_threshold([0, 1], score).threshold
    assert (
        (score >= cut).tolist()
        == (score.astype(float) >= cut).tolist()
        == [False, True]
    )


@pytest.mark.parametrize(
    "goal", [lab.RecallAtLeast, lab.PrecisionAtLeast, lab.FlagAtMost]
)
@pytest.mark.parametrize("value", [0, 80, np.nan, "0.8"])
def test_shares_are_checked(goal, value):
    with pytest.raises(ValueError, match="above 0 and at most 1"):
        goal(value)


@pytest.mark.parametrize("value", [-1, np.inf, np.nan])
def test_prices_are_checked(value):
    with pytest.raises(ValueError, match="false_negative must be"):
        lab.MinCost(1, value)


def test_recall_alone_is_not_a_goal():
    with pytest.raises(ValueError, match=r"RecallAtLeast.*got 'recall'"):
        lab.choose_threshold(*FAWCETT, "recall")


@pytest.mark.parametrize("decimals", [2, 6, 16])
def test_a_table_filled_in_batches_equals_scikit_learn(decimals):
    rng = np.random.default_rng(0)
    y = rng.random(400_001) < 0.1
    score = (rng.normal(size=len(y)) + y).round(decimals)
    test_table_equals_scikit_learn.hypothesis.inner_test((y, score))


def test_a_floor_that_is_met_exactly_is_met():
    y, scores = [1, 0, 0, 1], [4, 3, 2, 1]
    assert lab.choose_threshold(y, scores, lab.RecallAtLeast(0.5)).threshold == 4
    assert lab.choose_threshold(y, scores, lab.PrecisionAtLeast(0.5)).threshold == 1
