import numpy as np
import pandas as pd
import pytest

import imbalance_lab as lab
from imbalance_lab.tables.times import time_order
from tests.examples import mixed_rows, sensor_rows, turning_rows

MIXED = np.random.default_rng(0).permutation(400)
DAYS = pd.Series(pd.date_range("2023-11-01 09:30", periods=400, freq="31h")).take(MIXED)
DAYS = DAYS.reset_index(drop=True)
BIRTHS = pd.Series(pd.date_range("1940-01-01", periods=400, freq="55D")).take(
    MIXED[::-1]
)


def steady(seed=0, rows=400):
    X, y = mixed_rows(rows, seed)
    return X.assign(y=y)


def found(table, **options):
    return lab.inspect_table(table, "y", **options)


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%Y年%m月%d日", "%Y%m%d"],
        *["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y %I:%M %p", "%d%m%Y"],
        *["%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%a, %d %b %Y"],
    ],
)
def test_any_spelling_of_a_date_gives_the_same_order(spelling, tmp_path):
    steady().assign(when=DAYS.dt.strftime(spelling)).to_csv(tmp_path / "t", index=False)
    data = found(lab.read_table(tmp_path / "t"))
    assert (time_order(data.time) == MIXED).all()
    assert (data.roles["when"], "when" in data.X) == ("date", False)


def test_day_or_month_first_is_settled_by_the_order_or_named():
    days = pd.Series(
        pd.to_datetime([f"2024-{m}-{d}" for m in (1, 2, 3) for d in (1, 2, 3)])
    )
    for spelling in ("%d/%m/%Y", "%m/%d/%Y"):
        assert time_order(days.dt.strftime(spelling)).tolist() == list(range(9))
    unsure = days.dt.strftime("%d/%m/%Y").take(MIXED % 9).to_numpy()
    with pytest.raises(ValueError, match="day or the month first"):
        found(steady().assign(when=unsure), time="when")
    assert "day or the month first" in " ".join(
        repr(found(steady().assign(when=unsure))).split()
    )
    with pytest.raises(ValueError, match="day or the month first"):
        time_order(["13/01/2024", "01/14/2024", "02/03/2024", "03/01/2024"])


@pytest.mark.parametrize("name", ["date_of_birth", "DOB", "出生日期", "fodt"])
def test_a_date_of_birth_is_not_the_time(name):
    table = steady().assign(**{name: BIRTHS.to_numpy()})
    assert found(table).time is None
    assert found(table.assign(visit=DAYS)).time.name == "visit"


def test_the_event_is_the_latest_date_that_every_row_has():
    table = steady().assign(
        joined=DAYS - pd.Timedelta(days=900),
        ordered=DAYS,
        refunded=(DAYS + pd.Timedelta(days=9)).where(lambda d: d.index % 9 == 0),
        hour=DAYS.dt.strftime("%H:%M"),
    )
    assert found(table).time.name == "ordered"
    assert found(table, time="JOINED").time.name == "joined"
    assert found(table, shuffle=True).time is None
    assert found(table, row_order=True).time.tolist() == list(range(400))
    with pytest.raises(ValueError, match="no time in 89% of the rows"):
        found(table, time="refunded")
    with pytest.raises(ValueError, match="only one of"):
        found(table, time="ordered", shuffle=True)


def test_a_few_rows_with_no_date_count_as_the_earliest():
    time = found(steady().assign(when=DAYS.mask(MIXED > 396))).time
    assert (time[MIXED > 396] == DAYS.min()).all()


def test_rows_sorted_by_a_number_named_like_time_are_in_time_order():
    assert found(steady().assign(Time=np.arange(400) // 3 * 2.5)).time is not None
    assert found(steady().assign(Time=MIXED * 2.5)).time is None


@pytest.mark.parametrize("rows", [sensor_rows, turning_rows, lab.load_bank])
def test_rows_that_drift_take_their_order_as_time(rows):
    X, y = rows()
    data = found(X.assign(y=y))
    assert data.time.is_monotonic_increasing
    assert data.decisions[-1].rule == "drifts in the order of its rows"
    assert found(X.assign(y=y).sample(frac=1, random_state=0)).time is None


def test_drift_shows_through_a_feature_that_only_rises():
    X, y = sensor_rows()
    assert found(X.assign(wear=np.arange(len(y)) ** 1.1, y=y)).time is not None


@pytest.mark.parametrize(
    "by",
    ["y", "size [mm]", "load", "kind", ["y", "load"], ["kind", "load"], ["kind", "y"]],
)
@pytest.mark.parametrize("ascending", [True, False])
def test_sorted_rows_do_not_drift(by, ascending):
    assert found(steady(rows=3000).sort_values(by, ascending=ascending)).time is None


def test_a_subjects_rows_lying_together_are_not_drift():
    table = steady(rows=300).loc[np.repeat(range(300), 5)].reset_index(names="patient")
    table["load"] += np.random.default_rng(0).normal(0, 0.01, 1500)
    data = found(table)
    assert data.groups is not None
    assert data.time is None


def test_steady_tables_are_seldom_said_to_drift():
    assert sum(found(steady(seed)).time is not None for seed in range(40)) <= 1


def test_a_date_that_means_nothing_does_not_hide_drift():
    X, y = turning_rows()
    days = pd.Series(pd.date_range("2020-01-01", periods=1500))
    table = X.assign(y=y, ends=days.sample(frac=1, random_state=0).to_numpy())
    assert found(table).time.tolist() == list(range(1500))
    dated = table.assign(ordered=days - pd.Timedelta(days=400)).sort_values("ends")
    assert found(dated).time.name == "ordered"


def test_a_file_with_the_newest_row_first_is_tested_forwards():
    X, y = turning_rows()
    time = found(X.assign(y=y, day=np.arange(1500) // 9)[::-1]).time
    assert time.sort_index().is_monotonic_increasing


def test_a_date_that_many_rows_lack_is_named():
    [finding] = found(steady().assign(when=DAYS.mask(MIXED > 350))).decisions
    assert (finding.rule, finding.column) == ("cannot give the time", "when")


def test_dates_too_coarse_to_test_on_give_way_to_the_files_order():
    X, y = turning_rows()
    table = X.assign(y=y, year=np.repeat(["2023-01-01", "2024-01-01"], 750))
    for rows in (table, table[::-1]):
        assert (np.diff(found(rows).time.sort_index()) == 1).all()
