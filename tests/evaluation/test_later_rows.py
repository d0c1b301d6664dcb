import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import imbalance_lab as lab
from imbalance_lab.evaluation.forward import TooFewInTime, forward_plan
from imbalance_lab.tables.dataset import Dataset
from tests.examples import rare_rows, sensor_rows, turning_rows, using

DAYS = pd.Series(pd.date_range("2020-01-01", periods=1500))


def run(X, y, model=None, strategies=("none",), **options):
    model = LogisticRegression() if model is None else model
    return lab.compare(model, X, y, strategies=strategies, n_jobs=1, **options)


@given(
    st.integers(0, 999), st.sampled_from([5, 12, 600]), st.sampled_from([0, 30, 300])
)
def test_whatever_scores_a_row_has_seen_only_earlier_rows_of_other_groups(
    seed, moments, subjects
):
    rng = np.random.default_rng(seed)
    time = np.unique(rng.integers(moments, size=600), return_inverse=True)[1]
    groups = rng.integers(subjects, size=600) if subjects else np.arange(600)
    plan = forward_plan(Dataset.of(*rare_rows(600, 200), groups), time, 5, seed)
    for each in plan.rounds:
        test = plan.rows(each.test.fold)
        for split in (each.test, *each.tuning):
            train, scored = plan.rows(*split.train), plan.rows(split.fold)
            assert time[train].max() < time[scored].min()
            assert set(groups[train]).isdisjoint(groups[scored])
        tuning = plan.rows(*(split.fold for split in each.tuning))
        assert time[tuning].max() < time[test].min()
        assert set(groups[tuning]).isdisjoint(groups[test])
    assert time[plan.rows(plan.tests[-1].fold)].max() >= np.quantile(time, 0.9)


def test_changing_the_last_period_changes_nothing_before_it():
    X, y = turning_rows()
    first = run(X, y, strategies=["none", "ros"], time=DAYS)
    last = first.fold_of_row == 4
    other = run(X, np.where(last, y[::-1], y), strategies=["none", "ros"], time=DAYS)
    assert first.scores.equals(other.scores)
    assert first.folds["threshold"].equals(other.folds["threshold"])
    assert first.threshold("none") != other.threshold("none")
    assert (first.scores["none"].isna() == (first.fold_of_row < 0)).all()


def test_sensor_noise_looks_useful_only_when_shuffled_and_the_result_says_so():
    (X, y), model = sensor_rows(), KNeighborsClassifier()
    shuffled, later = run(X, y, model), run(X, y, model, time=range(len(y)))
    assert shuffled.expected["low"]["roc_auc"] > 0.7
    assert "the rows drift" in shuffled.advice
    assert "the rows drift" in repr(shuffled)
    assert later.expected["estimate"]["roc_auc"] == pytest.approx(0.5, abs=0.1)
    assert "no clear sign" in later.advice
    assert not later.drift


def test_the_next_period_falls_inside_the_forward_interval_only():
    inside = {"later": 0, "shuffled": 0}
    for seed in range(5):
        X, y = turning_rows(3300, seed, turn=2)
        for name, time in [("later", range(3000)), ("shuffled", None)]:
            result = run(X[:3000], y[:3000], time=time)
            scores = result.refit().predict_proba(X[3000:])[:, 1]
            _, low, high = result.expected.loc["roc_auc"]
            inside[name] += low <= lab.roc_auc(y[3000:], scores) <= high
    assert inside["later"] >= 4
    assert inside["shuffled"] <= 1


@pytest.mark.parametrize(
    "written",
    [
        DAYS.dt.tz_localize("Asia/Taipei"),
        DAYS.dt.date,
        DAYS.dt.to_period("D"),
        DAYS.dt.strftime("%d/%m/%Y"),
        DAYS.dt.strftime("%Y%m%d").astype(int),
        DAYS - DAYS[0],
    ],
)
def test_neither_the_rows_order_nor_the_times_type_matters(written):
    (X, y), mixed = turning_rows(), np.random.default_rng(0).permutation(1500)
    plain = run(X, y, time=np.arange(1500) / 7)
    other = run(X.take(mixed), y[mixed], time=written.take(mixed))
    assert (other.fold_of_row == plain.fold_of_row[mixed]).all()
    assert other.threshold() == pytest.approx(plain.threshold(), rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": DAYS[:9]}, "time has 9"),
        ({"time": DAYS.shift(2)}, "gap in 2 of the rows"),
        ({"time": "day"}, r"pass X\['day'\]"),
        ({"time": ["soon", "late"] * 750}, "'soon', which cannot be read as a date"),
        ({"time": np.arange(1500) // 500}, "have 3 different times"),
        ({"time": DAYS, "cv": KFold()}, "number of periods"),
    ],
)
def test_a_bad_time_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        run(*turning_rows(), **options)


def test_rows_sorted_by_class_have_no_later_rows():
    X, y = rare_rows()
    with pytest.raises(TooFewInTime, match="sorted by class"):
        run(X, np.sort(y), time=range(200))


@pytest.mark.parametrize("form", ["dates", "text", "polars"])
def test_a_date_column_is_left_out_and_shows_the_drift(form, tmp_path):
    X, y = turning_rows()
    mixed = np.random.default_rng(0).permutation(1500)
    dated = X.assign(day=DAYS.astype(str) if form == "text" else DAYS).take(mixed)
    given = pl.DataFrame(dated.to_dict("list")) if form == "polars" else dated
    result, plain = run(given, y[mixed]), run(X.take(mixed), y[mixed])
    assert result.scores.equals(plain.scores)
    assert "being a date: 'day'" in repr(result)
    assert result.drift.startswith("in the order of 'day'")
    assert not plain.drift
    lab.save_model(result.refit(), tmp_path / "m")
    model = lab.load_model(tmp_path / "m")
    assert (model.predict(given) == plain.refit().predict(dated)).all()
    assert model.fit(given, y[mixed]).n_features_in_ == 3


@pytest.mark.parametrize(
    "months", [DAYS.dt.to_period("M"), DAYS.dt.strftime("%Y-%m-01")]
)
def test_a_few_months_are_dates_and_not_categories(months):
    X, y = turning_rows()
    assert run(X.assign(month=months), y, time=months).refit().n_features_in_ == 3


def is_sunday(days):
    return days.map(lambda day: day.day_of_week == 6)


def test_a_pipeline_may_read_the_date_itself(tmp_path):
    X = pd.DataFrame({"day": DAYS, "wait": DAYS - DAYS.shift().bfill()})
    y = (DAYS.dt.day_of_week == 6).astype(int)
    reader = make_column_transformer(
        (FunctionTransformer(is_sunday), ["day"]), remainder="passthrough"
    )
    model = make_pipeline(reader, LogisticRegression())
    result = run(X, y, model, ["none", "ros", "smote"], time=DAYS)
    assert result.summary["roc_auc"].tolist()[:2] == [1, 1]
    assert "'day' is a date" in result.summary["note"]["smote"]
    lab.save_model(result.refit(), tmp_path / "m")
    loaded = lab.load_model(tmp_path / "m", trusted=[f"{__name__}.is_sunday"])
    assert loaded.predict_proba(X)[:, 1].round().tolist() == y.tolist()


def test_a_pipeline_may_ignore_the_date():
    X, y = turning_rows()
    dated = X.assign(day=DAYS)
    flags = run(dated, y, using("a", "b")).refit().predict(dated)
    assert (flags == run(X, y, using("a", "b")).refit().predict(X)).all()
