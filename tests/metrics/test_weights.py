import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import imbalance_lab as lab
from imbalance_lab.metrics.jackknife import precision_without_each
from imbalance_lab.metrics.margins import safe_point
from imbalance_lab.metrics.ranking import Ranking
from imbalance_lab.metrics.thresholds import counts_by_level
from imbalance_lab.metrics.truth import Truth, priority, row_thresholds

GOALS = [
    lab.MaxF(2),
    lab.MinCost(1, 4),
    lab.RecallAtLeast(1),
    lab.PrecisionAtLeast(0.01),
    lab.FlagAtMost(0.3),
]


@st.composite
def weighted_rows(draw, weights=(0, 0.001, 0.3, 1, 2.5, 400)):
    row = st.tuples(st.booleans(), st.integers(0, 8), st.sampled_from(weights))
    rows = [(True, 3, 1), (False, 4, 1), *draw(st.lists(row, max_size=30))]
    y, score, weight = map(np.array, zip(*rows, strict=True))
    return y, score / 8, weight.astype(float)


@given(weighted_rows())
def test_weighted_metrics_equal_scikit_learns(rows):
    y, score, weight = rows
    for ours, theirs in [
        (lab.roc_auc, metrics.roc_auc_score),
        (lab.average_precision, metrics.average_precision_score),
        (lab.brier_score, metrics.brier_score_loss),
    ]:
        expected = theirs(y, score, sample_weight=weight)
        assert ours(y, score, sample_weight=weight) == pytest.approx(expected, abs=1e-9)
    curve = metrics.roc_curve(y, score, sample_weight=weight, drop_intermediate=False)
    points = lab.roc_points(y, score, sample_weight=weight)
    np.testing.assert_allclose(points[["fpr", "tpr", "threshold"]].T, curve, atol=1e-12)
    card = lab.scorecard(y, {"m": score > 0.4}, sample_weight=weight).loc["m"]
    cells = metrics.confusion_matrix(y, score > 0.4, sample_weight=weight).ravel()
    assert card[["tn", "fp", "fn", "tp"]].tolist() == pytest.approx(cells)


@given(weighted_rows(range(4)), st.sampled_from(GOALS))
def test_whole_weights_act_as_copies(rows, goal):
    y, score, weight = rows
    copies = y.repeat(weight.astype(int)), score.repeat(weight.astype(int))
    found = lab.choose_threshold(y, score, goal, sample_weight=weight)
    expected = vars(lab.choose_threshold(*copies, goal))
    assert vars(found) == pytest.approx(expected, nan_ok=True)
    pd.testing.assert_frame_equal(
        lab.threshold_table(y, score, sample_weight=weight),
        lab.threshold_table(*copies),
        check_dtype=False,
    )


def sample(seed, positives=60, negatives=600):
    rng = np.random.default_rng(seed)
    y = np.arange(positives + negatives) < positives
    return y, 1 / (1 + np.exp(2 - rng.normal(1.5 * y))), rng


@pytest.mark.parametrize("unit", [1e-4, 1, 500])
def test_equal_weights_add_no_evidence(unit):
    y, score, _ = sample(0)
    weight = np.full(len(y), unit)
    for measure in (
        lab.roc_auc_interval,
        lab.average_precision_interval,
        lab.reliability_table,
    ):
        np.testing.assert_allclose(
            measure(y, score, sample_weight=weight), measure(y, score)
        )
    for goal in (lab.RecallAtLeast(0.7), lab.PrecisionAtLeast(0.3)):
        found = [safe_point(Ranking.of(y, score, w), goal) for w in (weight, None)]
        assert found[0].point.threshold == found[1].point.threshold


def test_weighted_intervals_hold_the_population_value():
    y, score, _ = sample(0, 20_000, 1_000_000)
    truth = lab.roc_auc(y, score), lab.average_precision(y, score)
    held = []
    for seed in range(1, 201):
        y, score, rng = sample(seed, 100, 5000)
        chance = np.where(y, 1, np.clip(score, 0.05, 1))  # low scores were thinned
        kept = rng.random(len(y)) < chance
        rows, weight = (y[kept], score[kept]), 1 / chance[kept]
        found = (
            measure(*rows, sample_weight=weight)
            for measure in (lab.roc_auc_interval, lab.average_precision_interval)
        )
        held.append([f.low <= t <= f.high for f, t in zip(found, truth, strict=True)])
    assert np.mean(held, axis=0).min() >= 0.93


def test_the_jackknife_is_exact_where_each_class_has_one_weight():
    y, score, _ = sample(0, 8, 30)
    weight = np.where(y, 0.5, 7)
    expected = [
        metrics.average_precision_score(y[r], score[r], sample_weight=weight[r])
        for r in ~np.eye(len(y), dtype=bool)
    ]
    np.testing.assert_allclose(precision_without_each(y, score, weight), expected)


@given(weighted_rows(), st.integers(0, 100))
def test_the_bill_at_each_threshold_is_the_sum_of_the_rows_own_costs(rows, seed):
    y, score, weight = rows
    costs = np.random.default_rng(seed).choice([0, 1, 30.0], (len(y), 2))
    ranking = Truth(y, weight, costs).thresholds(score)
    for threshold, bill in zip(
        [np.inf, *ranking.levels[::-1]], counts_by_level(ranking).cost, strict=True
    ):
        flags = priority(score, costs) >= threshold
        mistakes = costs[:, 0] * (flags & ~y) + costs[:, 1] * (~flags & y)
        assert bill == pytest.approx(weight @ mistakes, abs=1e-6)


def test_at_one_half_each_row_has_elkans_threshold():
    costs = np.array([[10, 70], [10, 990], [10, 0], [0, 5]], float)
    assert row_thresholds(0.5, costs).tolist() == [0.125, 0.01, np.inf, 0]


@pytest.mark.parametrize(
    ("weight", "message"),
    [
        ([1, -1, 1], "position 1 holds -1"),
        ([1, 1, None], "position 2 is empty"),
        ([1, np.inf, 1], "holds inf"),
        (["1", "heavy", "2"], "holds 'heavy'"),
        ([1, 0, 1], "0 for every positive"),
        ([1, 1], "Lengths differ"),
    ],
)
def test_bad_weights_are_refused(weight, message):
    with pytest.raises(ValueError, match=message):
        lab.roc_auc([0, 1, 0], [1, 2, 3], sample_weight=weight)


def test_one_threshold_is_refused_where_each_row_has_its_own():
    with pytest.raises(ValueError, match="its own threshold"):
        lab.choose_threshold([0, 1], [0.1, 0.2], lab.MinCost(1, [3, 4]))
