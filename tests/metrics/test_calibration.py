import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

import imbalance_lab as lab
from tests.examples import scored_rows


@given(scored_rows(), st.integers(1, 8))
def test_equal_to_scikit_learn(rows, bins):
    y, chance = rows[0], special.expit(rows[1]).round(3)
    assert lab.brier_score(y, chance) == pytest.approx(
        brier_score_loss(y, chance), abs=1e-12
    )
    chance = (chance + np.arange(len(y)) * 1e-6) / 1.001  # ties are tested below
    table = lab.reliability_table(y, chance, bins=bins)
    expected = calibration_curve(y, chance, n_bins=bins, strategy="quantile")
    np.testing.assert_allclose(table[["observed", "predicted"]].T, expected, atol=1e-12)
    assert table["rows"].sum() == len(y)


@pytest.mark.parametrize("tied", [0.0, 1.0])
def test_a_large_tie_keeps_to_its_own_group(tied):
    chance = np.r_[np.linspace(0.1, 0.5, 20), np.full(280, tied)]
    assert sorted(lab.reliability_table([0, 1] * 150, chance)["rows"]) == [20, 280]


def test_interval_is_wilsons():
    row = lab.reliability_table([1] * 3 + [0] * 17, [0.2] * 20).iloc[0]
    assert (row["low"], row["high"]) == pytest.approx(
        stats.binomtest(3, 20).proportion_ci(method="wilson")
    )


@given(st.floats(0.01, 0.99), st.floats(0.01, 0.99))
def test_correction_is_bayes_rule(trained, true):
    x = np.linspace(-3, 3, 7)

    def posterior(rate):
        positive, negative = rate * stats.norm.pdf(x, 1), (1 - rate) * stats.norm.pdf(x)
        return np.r_[0, positive / (positive + negative), 1]

    corrected = lab.correct_prior(
        posterior(trained), trained_rate=trained, true_rate=true
    )
    np.testing.assert_allclose(corrected, posterior(true))


def test_elkans_threshold_is_the_cheapest_on_calibrated_scores():
    chance = np.repeat(np.arange(11), 10) / 10
    y = np.tile(np.arange(10), 11) / 10 < chance
    goal = lab.MinCost(1, 3)
    assert (
        lab.choose_threshold(y, chance, goal).threshold
        == chance[chance >= goal.break_even].min()
    )


@pytest.mark.parametrize("measure", [lab.brier_score, lab.reliability_table])
def test_scores_must_be_probabilities(measure):
    with pytest.raises(ValueError, match="runs from -1 to 2"):
        measure([0, 1], [-1, 2])


def test_options_are_checked():
    with pytest.raises(ValueError, match="true_rate must be a share"):
        lab.correct_prior([0.5], trained_rate=0.5, true_rate=4)
    with pytest.raises(ValueError, match="bins must be"):
        lab.reliability_table([0, 1], [0, 1], bins=0)


@pytest.mark.parametrize("inflation", [0, 4])
def test_rare_positives_are_spread_over_several_groups(inflation):
    rng = np.random.default_rng(0)
    logits = rng.normal(-9, 3.5, 50_000)
    y, chance = (
        rng.random(50_000) < special.expit(logits),
        special.expit(logits + inflation),
    )
    assert y[chance > np.quantile(chance, 0.9)].sum() > 0.9 * y.sum()
    table = lab.reliability_table(y, chance)
    assert len(table) == 10
    assert (table["rows"] * table["observed"]).max() <= y.sum() / 4
    groups = np.split(np.argsort(chance), table["rows"].cumsum()[:-1])
    np.testing.assert_allclose(table["observed"], [y[rows].mean() for rows in groups])
    np.testing.assert_allclose(
        table["predicted"], [chance[rows].mean() for rows in groups]
    )
