import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import imbalance_lab as lab
from tests.examples import orders


def scored(rows=2000, seed=0):
    table, chance = orders(rows, seed)
    return (table["fraud"] == "yes").to_numpy(), chance, table


@pytest.mark.parametrize("is_weighted", [False, True])
def test_every_measure_equals_scikit_learns(is_weighted):
    y, score, table = scored()
    weight = table["amount"].to_numpy().round(-1) if is_weighted else None
    flags, w = score >= 0.2, {"sample_weight": weight}
    tn, fp, fn, tp = metrics.confusion_matrix(y, flags, **w).ravel()
    precision = metrics.precision_score(y, flags, **w)
    prevalence, f1 = np.average(y, weights=weight), metrics.f1_score(y, flags, **w)
    expected = {
        "roc_auc": metrics.roc_auc_score(y, score, **w),
        "average_precision": metrics.average_precision_score(y, score, **w),
        "precision": precision,
        "recall": metrics.recall_score(y, flags, **w),
        "flagged": np.average(flags, weights=weight),
        "goal_value": f1,
        "prevalence": prevalence,
        "specificity": metrics.recall_score(~y, ~flags, **w),
        "f1": f1,
        "mcc": metrics.matthews_corrcoef(y, flags, **w),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, flags, **w),
        "lift": precision / prevalence,
        "net_benefit": (tp - fp * 0.2 / 0.8) / (tn + fp + fn + tp),
        "brier": metrics.brier_score_loss(y, score, **w),
        "log_loss": metrics.log_loss(y, score, **w),
        "observed_over_expected": prevalence / np.average(score, weights=weight),
    } | {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    found = lab.audit(y, score, threshold=0.2, **w).metrics
    assert found["estimate"].to_dict() == pytest.approx(expected)
    assert (found["low"] < found["estimate"]).all()
    assert (found["estimate"] < found["high"]).all()


def test_net_benefit_is_that_of_vickers_and_elkins_example():
    # Vickers and Elkin (2006): 65 true and 225 false positives in 902 men, at 10%.
    y = np.repeat([1, 0, 1, 0], [65, 225, 22, 590])
    found = lab.audit(y, np.repeat([0.3, 0.05], [290, 612]), threshold=0.1)
    assert found.metrics["estimate"]["net_benefit"] == pytest.approx(0.0443, abs=1e-4)


def test_the_intervals_hold_the_long_run_values():
    y, score, _ = scored(1_000_000, 999)
    truth = lab.audit(y, score, threshold=0.2).metrics["estimate"].iloc[:-4]
    held = []
    for seed in range(150):
        found = lab.audit(*scored(600, seed)[:2], threshold=0.2).metrics.iloc[:-4]
        held.append((found["low"] <= truth) & (truth <= found["high"]))
    assert pd.DataFrame(held).mean().min() >= 0.9


def test_a_chosen_threshold_is_not_judged_on_the_rows_that_chose_it():
    judged, flattered, real = [], [], []
    new_y, new_score, _ = scored(100_000, 999)
    for seed in range(60):
        y, score, _ = scored(300, seed)
        found, best = lab.audit(y, score), lab.choose_threshold(y, score)
        assert found.threshold == best.threshold
        judged.append(found.metrics["estimate"]["f1"])
        flattered.append(best.f1)
        real.append(metrics.f1_score(new_y, new_score >= found.threshold))
    assert np.mean(flattered) > np.mean(real) + 0.04
    assert np.mean(judged) == pytest.approx(np.mean(real), abs=0.03)


def test_a_prevalence_undoes_the_thinning_of_negatives():
    y, score, _ = scored(200_000)
    kept = y | (np.arange(len(y)) % 10 == 0)
    whole, thinned, restored = (
        lab.audit(y[rows], score[rows], threshold=0.1, prevalence=share).metrics
        for rows, share in [(y | True, None), (kept, None), (kept, y.mean())]
    )
    assert thinned["low"]["precision"] > 2 * whole["estimate"]["precision"]
    np.testing.assert_allclose(restored["estimate"], whole["estimate"], rtol=0.04)


def test_a_segment_is_the_audit_of_its_rows_and_a_small_one_is_marked():
    y, score, table = scored()
    by = table["city"].astype(object)
    by[np.flatnonzero(~y)[:5]], by[np.flatnonzero(y)[:3]] = "tiny", None
    found = lab.audit(y, score, threshold=0.2, by=by).segments
    rows = by == "Oslo"
    alone = lab.audit(y[rows], score[rows], threshold=0.2).metrics
    np.testing.assert_allclose(found.loc["Oslo"][alone.columns], alone)
    small = found[found["too_small"]].index.unique("segment")
    assert sorted(small) == ["(missing)", "tiny"]
    assert np.isnan(found["estimate"]["tiny", "recall"])
    assert found["note"]["tiny", "recall"] == "a class has too few rows"


def test_the_paired_comparison_agrees_with_delong_and_sees_a_small_gap():
    y, score, _ = scored(8000)
    other = score * np.random.default_rng(5).lognormal(0, 0.5, len(y))
    found = lab.audit(y, score, threshold=0.2, against=other).against
    auc = found.loc["roc_auc"]
    assert auc["against"] == pytest.approx(metrics.roc_auc_score(y, other))
    statistic = 1.96 * auc["difference"] / (auc["high"] - auc["difference"])
    assert statistic == pytest.approx(lab.delong_test(y, score, other)[0], rel=0.05)
    assert auc["low"] > 0
    assert lab.roc_auc_interval(y, other).high > lab.roc_auc_interval(y, score).low
    top = np.argsort(-other)[: np.count_nonzero(score >= 0.2)]
    assert found["against"]["recall"] == pytest.approx(y[top].sum() / y.sum())
    assert "brier" not in found.index  # some of the other scores pass 1


def test_copies_of_a_subject_add_no_evidence():
    y, score, _ = scored()
    widths = []
    for copies, is_told in [(1, False), (9, True), (9, False)]:
        rows = np.arange(len(y)).repeat(copies)
        groups = rows if is_told else None
        found = lab.audit(y[rows], score[rows], threshold=0.2, groups=groups).metrics
        widths.append((found["high"] - found["low"])[["recall", "mcc"]])
    np.testing.assert_allclose(widths[1], widths[0], rtol=0.1)
    np.testing.assert_allclose(widths[2], widths[0] / 3, rtol=0.1)


def test_costs_from_a_column_beat_one_threshold_and_are_added_up_exactly():
    y, score, table = scored(20_000)
    amount, goal = table["amount"], lab.MinCost(10, table["amount"])
    one = lab.choose_threshold(y, score, lab.MinCost(10, amount.mean())).threshold
    fixed = lab.audit(y, score, threshold=one, goal=goal).per_thousand.loc["cost"]
    bill = 10 * np.sum(~y & (score >= one)) + amount[y & (score < one)].sum()
    assert fixed["estimate"] == pytest.approx(bill / 20)
    assert fixed["flag_nothing"] == pytest.approx(amount[y].sum() / 20)
    assert fixed["flag_everything"] == pytest.approx(10 * np.sum(~y) / 20)
    own = lab.audit(y, score, goal=goal)
    assert own.per_thousand["estimate"]["cost"] < 0.9 * fixed["estimate"]
    limit = float(own.rule.split(" is ")[1].split()[0])
    assert limit == pytest.approx(10, rel=0.3)
    with pytest.raises(ValueError, match="gives the target away"):
        lab.audit(y, score, goal=lab.MinCost(10, amount * y))


def test_the_workload_is_the_catch_among_the_highest_scores():
    y, score, _ = scored()
    found = lab.audit(y, score).workload.loc[0.05]
    caught = y[np.argsort(-score)[:100]].sum()
    assert found.tolist() == pytest.approx([caught / y.sum(), caught / 100])
    tied = lab.audit(y, np.zeros(len(y))).workload
    np.testing.assert_allclose(tied["recall"], tied.index)


def test_what_is_undefined_is_missing_with_its_reason():
    y, score, _ = scored()
    found = lab.audit(y, 100 * score, threshold=1000)
    assert found.metrics.loc[list(found.notes)].isna().all(axis=None)
    assert "nothing flagged" in found.notes["mcc"]
    assert "not probabilities" in found.notes["log_loss"]
    assert found.calibration is None


def test_cautions_name_what_is_wrong_and_are_silent_otherwise():
    y, score, _ = scored(10_000)
    assert lab.audit(y, score).cautions == []
    for scores, options, phrase in [
        (1 - score, {}, "other class"),
        (score, {"flags": np.arange(len(y)) % 2}, "picked at random"),
        (score**0.3, {}, "not probabilities"),
        (0.5 * y + score / 2, {}, "is rare"),
        (
            score,
            {"threshold": 0.5, "goal": lab.RecallAtLeast(0.9)},
            "below its minimum",
        ),
        (score, {"threshold": 0.01, "goal": lab.FlagAtMost(0.1)}, "over budget"),
        (score, {"threshold": 0.1, "goal": lab.MinCost(9, 1)}, "Flag nothing"),
    ]:
        assert phrase in " ".join(lab.audit(y, scores, **options).cautions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": np.nan}, "threshold must be a number"),
        ({"threshold": 0.5, "flags": [0, 1, 0, 1]}, "not both"),
        ({"flags": [0, 1, 2, 1]}, "0 or 1"),
        ({"prevalence": 5}, "between 0 and 1"),
        ({"by": "city"}, "a value for each row"),
        ({"by": [1, 2]}, "Lengths differ"),
        ({"against": [1, 2, 3]}, "against has 3"),
        ({"goal": lab.MinCost(1, "amount")}, "the column itself"),
        ({"sample_weight": [1, 0, 1, 1]}, "only one positive"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        lab.audit([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], **options)
