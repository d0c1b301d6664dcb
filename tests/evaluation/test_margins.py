import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import imbalance_lab as lab
from imbalance_lab.metrics.margins import safe_point
from imbalance_lab.metrics.ranking import Ranking
from tests.examples import rare_rows


def ranking(positives, seed=0):
    X, y = rare_rows(10 * positives, positives, 1, shift=2, seed=seed)
    return Ranking.of(y == 1, X[:, 0])


def true_rates(threshold):
    recall, fpr = stats.norm.sf(threshold - 2), stats.norm.sf(threshold)
    return {"recall": recall, "precision": recall / (recall + 9 * fpr)}


@pytest.mark.parametrize("positives", [40, 300])
@pytest.mark.parametrize(
    ("goal", "rate", "floor"),
    [
        (lab.RecallAtLeast(0.8), "recall", 0.8),
        (lab.PrecisionAtLeast(0.5), "precision", 0.5),
    ],
)
def test_a_floor_holds_nine_times_in_ten_and_not_always(goal, rate, floor, positives):
    points = [safe_point(ranking(positives, seed), goal) for seed in range(400)]
    held = [
        true_rates(p.threshold)[rate] >= floor for p, missing in points if not missing
    ]
    assert len(held) > 300
    assert 0.9 <= np.mean(held) < 1


def test_the_recall_margin_is_the_order_statistic_of_a_tolerance_bound():
    caught = safe_point(ranking(100), lab.RecallAtLeast(0.8)).point.tp
    assert (
        stats.binom.sf(caught - 1, 100, 0.8)
        <= 0.03
        < stats.binom.sf(caught - 2, 100, 0.8)
    )
    assert safe_point(ranking(100), lab.RecallAtLeast(0.8), 4).point.tp > caught


def test_too_few_positives_get_the_safest_threshold_and_the_number_needed():
    goal = lab.RecallAtLeast(0.95)
    point, missing = safe_point(ranking(30), goal)
    assert point.recall == 1
    assert 30 + missing == pytest.approx(np.log(0.03) / np.log(0.95), abs=2)
    assert not safe_point(ranking(30 + int(missing)), goal).missing
    result = lab.compare(
        LogisticRegression(), *rare_rows(), goal=goal, strategies=["none"]
    )
    assert f"about {missing:.0f} more positives" in result.advice
    assert safe_point(ranking(30), lab.RecallAtLeast(1)).missing == np.inf


def test_the_delivered_model_keeps_its_floor_on_new_rows():
    new, truth = rare_rows(20_000, 4000, seed=99)
    recalls = []
    for seed in range(25):
        result = lab.compare(
            LogisticRegression(),
            *rare_rows(400, 80, seed=seed),
            goal=lab.RecallAtLeast(0.8),
            strategies=["none"],
            cv=3,
            n_jobs=1,
        )
        recalls.append(result.refit().predict(new)[truth == 1].mean())
    assert np.mean(np.array(recalls) >= 0.8) >= 0.88
    assert np.mean(recalls) < 0.9
