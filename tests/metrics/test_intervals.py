import numpy as np
import pytest
from hypothesis import assume, given
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import imbalance_lab as lab
from imbalance_lab.metrics.bootstrap import replicates
from imbalance_lab.metrics.intervals import auc_variance, average_precision_variance
from imbalance_lab.metrics.ranking import rank
from tests.examples import FAWCETT, HANLEY, rare_rows, scored_rows

INTERVALS = [
    lab.roc_auc_interval,
    lab.average_precision_interval,
    lab.bootstrap_interval,
]


def has_two_of_each(y):
    return 2 <= y.sum() <= len(y) - 2


def pair_wins(y, score):
    return (np.sign(score[y == 1][:, None] - score[y == 0]) + 1) / 2


def variance_from_pairs(wins):
    return sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))


def test_delongs_standard_error_on_hanleys_ratings():
    assert np.sqrt(auc_variance(rank(*HANLEY, None))) == pytest.approx(
        0.030724, abs=5e-7
    )


@given(scored_rows())
def test_auc_variance_equals_the_table_of_pairs(rows):
    assume(has_two_of_each(rows[0]))
    assert auc_variance(rank(*rows, None)) == pytest.approx(
        variance_from_pairs(pair_wins(*rows))
    )


def test_average_precision_variance_equals_numerical_differentiation():
    X, y = rare_rows(rows=60, positives=15)
    score, variance = X[:, 0].round(1), 0
    base = average_precision_score(y, score)
    for members in (y == 0, y == 1):
        slopes = []
        for row in np.flatnonzero(members):
            weights = 1 - 1e-7 * members
            weights[row] += 1e-7 * members.sum()
            slopes.append(
                (average_precision_score(y, score, sample_weight=weights) - base) / 1e-7
            )
        variance += np.var(slopes, ddof=1) / members.sum()
    assert average_precision_variance(rank(y, score, None)) == pytest.approx(
        variance, rel=1e-4
    )


@pytest.mark.parametrize("on_top", [0, 1, 7, 19, 20])
def test_all_or_nothing_positives_give_clopper_pearson(on_top):
    score = [1] * on_top + [-1] * (20 - on_top) + [0] * 50
    exact = stats.binomtest(on_top, 20).proportion_ci(0.9)
    found = lab.roc_auc_interval([1] * 20 + [0] * 50, score, confidence=0.9)
    assert found == pytest.approx((on_top / 20, *exact))


@pytest.mark.parametrize("interval", INTERVALS[:2])
@given(rows=scored_rows())
def test_intervals_are_open_nested_and_hold_their_estimate(interval, rows):
    assume(has_two_of_each(rows[0]))
    narrow, wide = interval(*rows, confidence=0.8), interval(*rows, confidence=0.99)
    assert (
        0 <= wide.low <= narrow.low <= narrow.estimate <= narrow.high <= wide.high <= 1
    )
    assert narrow.low < narrow.high


def test_with_many_positives_every_method_agrees():
    X, y = rare_rows(rows=20_000, positives=2000)
    for metric, interval in zip(
        ["roc_auc", "average_precision"], INTERVALS, strict=False
    ):
        assert interval(y, X[:, 0]) == pytest.approx(
            lab.bootstrap_interval(y, X[:, 0], metric), abs=0.004
        )


def test_coverage_where_the_textbook_interval_fails():
    rng, y = np.random.default_rng(0), np.repeat([1, 0], [20, 400])
    shift = np.sqrt(2) * stats.norm.ppf(0.95)
    found = [
        lab.roc_auc_interval(y, rng.normal(size=420) + shift * y) for _ in range(400)
    ]
    assert np.mean([i.low <= 0.95 <= i.high for i in found]) >= 0.93


@pytest.mark.parametrize(
    ("name", "metric"),
    [("roc_auc", roc_auc_score), ("average_precision", average_precision_score)],
)
@pytest.mark.parametrize("rows", [FAWCETT, HANLEY])
def test_replicates_are_distributed_like_resampled_rows(name, metric, rows):
    y, score = map(np.array, rows)
    rng, classes = np.random.default_rng(1), [np.flatnonzero(y == c) for c in (0, 1)]
    picks = (
        np.concatenate([rng.choice(c, len(c)) for c in classes]) for _ in range(400)
    )
    plain = np.array([metric(y[pick], score[pick]) for pick in picks])
    quick = replicates(rank(y, score, None), name, 20_000, 0)
    assert stats.ks_2samp(plain.round(10), quick.round(10)).pvalue > 0.01


def test_bootstrap_is_seeded_and_collapses_on_perfect_scores():
    assert lab.bootstrap_interval(*HANLEY) == lab.bootstrap_interval(*HANLEY)
    assert lab.bootstrap_interval(*HANLEY) != lab.bootstrap_interval(
        *HANLEY, random_state=1
    )
    assert lab.bootstrap_interval([0, 0, 1, 1], [1, 2, 3, 4]) == (1, 1, 1)
    assert lab.bootstrap_interval([0, 0, 1, 1], [7] * 4) == (0.5, 0.5, 0.5)


@pytest.mark.parametrize("interval", INTERVALS)
def test_bad_input_is_named(interval):
    with pytest.raises(ValueError, match="only one positive"):
        interval([0, 0, 1], [1, 2, 3])
    with pytest.raises(ValueError, match="between 0 and 1"):
        interval(*HANLEY, confidence=95)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"metric": "f1"}, "metric must be"), ({"n_resamples": 0}, "2 or more")],
)
def test_bootstrap_options_are_checked(options, message):
    with pytest.raises(ValueError, match=message):
        lab.bootstrap_interval(*HANLEY, **options)


@given(scored_rows())
def test_delong_equals_the_table_of_pairs(rows):
    y, first = rows
    second = np.roll(first, 1)
    assume(has_two_of_each(y))
    gaps = pair_wins(y, first) - pair_wins(y, second)
    assume(variance_from_pairs(gaps) > 1e-20)
    z = gaps.mean() / np.sqrt(variance_from_pairs(gaps))
    assert lab.delong_test(y, first, second) == pytest.approx(
        (z, 2 * stats.norm.sf(abs(z)))
    )


def test_delong_at_the_edges():
    y = [0, 0, 1, 1]
    assert lab.delong_test(*FAWCETT, FAWCETT[1]) == (0, 1)
    assert lab.delong_test(y, [1, 2, 3, 4], [2, 1, 9, 8]) == (0, 1)
    with pytest.raises(ValueError, match="no variance"):
        lab.delong_test(y, [1, 2, 3, 4], [5] * 4)
    with pytest.raises(ValueError, match="only one positive"):
        lab.delong_test([0, 0, 1], [1, 2, 3], [3, 2, 1])
    with pytest.raises(ValueError, match="score_b has 3"):
        lab.delong_test(y, [1, 2, 3, 4], [1, 2, 3])
