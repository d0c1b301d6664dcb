import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import imbalance_lab as lab
from imbalance_lab.evaluation.workload import Workload, check_width
from tests.examples import payments

TABLE = payments()
FRAUD = (TABLE["fraud"] == "yes").to_numpy()
ROW = np.arange(len(TABLE))
MIXED = np.random.default_rng(1).permutation(ROW)
DAYS = pd.Series(pd.date_range("2024-01-01", periods=150, freq="3D"))
SPELLINGS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%y %H:%M",
    "%d.%m.%Y",
    "%b %d, %Y",
    "%d-%b-%y",
    "%B %Y",
    "%Y-%m",
    "%b%Y",
    "%m-%Y",
    "%d/%m",
    "%Y_%m_%d",
    "%Y年%m月%d日",
    "%A, %d %B %Y",
    "%Y-%m-%dT%H:%M:%SZ",
]


def inspected(**columns):
    return lab.inspect_table(TABLE.assign(**columns), "fraud")


@pytest.mark.parametrize(
    ("values", "role"),
    [
        (MIXED + 1000, "identifier"),
        (ROW * 7, "identifier"),
        ([f"X{n}-{n % 3}" for n in MIXED], "identifier"),
        (MIXED**2, "number"),
        (ROW**2, "number"),
        (2 * 10**9 + MIXED**6, "number"),
        (np.take(["Marketing 1", "Junior 2", "Mayor 3"], ROW % 3), "category"),
        (np.take(["2.0.1", "2.1.0", "10.3.12"], ROW % 3), "category"),
        (DAYS.dt.strftime("%Y%m").astype(int), "date"),
        (DAYS.dt.strftime("%d%m%Y").astype(int), "date"),
        (MIXED / 7, "number"),
        (ROW % 5, "number"),
        (7, "constant"),
        (np.nan, "constant"),
        (np.where(ROW % 3, "x", "X "), "constant"),
        (np.where(ROW % 3, np.nan, 1), "category"),
        (np.take(["1st", "2nd", "3rd"], ROW % 3), "category"),
        (np.take(["may", "jun", "18-25", "A1"], ROW % 4), "category"),
        (ROW % 2 == 0, "category"),
        ([f"called back after {n} days" for n in MIXED], "free text"),
        (DAYS, "date"),
        (DAYS.dt.date, "date"),
        (DAYS.dt.strftime("%Y%m%d").astype(int), "date"),
        *[(DAYS.take(ROW % 40).dt.strftime(s).to_numpy(), "date") for s in SPELLINGS],
    ],
)
def test_a_columns_role(values, role):
    data = inspected(extra=values)
    assert data.roles["extra"] == role
    assert ("extra" in data.X) == (role in ("number", "category"))
    assert "extra" in repr(data)


def test_words_among_numbers_are_never_taken_for_categories():
    table = TABLE.assign(children=[n % 4 if n % 9 else "many" for n in ROW])
    with pytest.raises(ValueError, match=r"'children'.*row 0 holds 'many'"):
        lab.inspect_table(table, "fraud")
    told = lab.inspect_table(table, "fraud", categorical=["Children"])
    assert set(told.X["children"]) == {"0", "1", "2", "3", "many"}
    assert "children" not in lab.inspect_table(table, "fraud", drop="children").X


@pytest.mark.parametrize(
    ("values", "how"),
    [
        (FRAUD + ROW / 1000, "separates the classes"),
        (np.where(FRAUD, "closed", "open"), "separates the classes"),
        (1.0 * (FRAUD & (FRAUD.cumsum() <= 12)), "where it is 1, 12 of 12"),
        (np.where(FRAUD, np.nan, MIXED / 7), "where it is missing, 30 of 30"),
        (np.where(FRAUD & (FRAUD.cumsum() <= 25), MIXED / 7 + 1, 0), "not 0, 25 of 25"),
    ],
)
def test_a_giveaway_is_named_first(values, how):
    data = inspected(leak=values)
    assert list(data.giveaways) == ["leak"]
    assert how in data.giveaways["leak"]
    assert repr(data).startswith("Warning: 'leak'")


def test_honest_columns_raise_no_alarm():
    rng = np.random.default_rng(0)
    noise = {
        f"n{k}": rng.choice(list("abcdefghijklmnopqrstuvwxyz")[: 2 + k], 150)
        for k in range(24)
    }
    data = inspected(**noise)
    assert not data.giveaways
    assert data.column_aucs["amount"] == pytest.approx(
        roc_auc_score(FRAUD, TABLE["amount"])
    )


def test_a_repeating_identifier_keeps_its_rows_together():
    data = inspected(patient_id=MIXED // 3)
    assert data.roles["patient_id"] == "group"
    folds = lab.compare(
        LogisticRegression(),
        data.X,
        data.y,
        groups=data.groups,
        strategies=["none"],
        n_jobs=1,
    ).fold_of_row
    assert (pd.Series(folds).groupby(MIXED // 3).nunique() == 1).all()


def test_identifiers_that_cross_need_a_choice():
    assert inspected(patient=ROW // 2, ward_id=ROW // 6).roles["ward_id"] == "group"
    with pytest.raises(ValueError, match=r"overlap each other.*group="):
        inspected(patient=ROW // 2, doctor_id=ROW % 25)


def test_the_positive_label_may_be_spelt_as_in_the_file():
    table = TABLE.assign(fraud=1.0 * FRAUD)
    assert lab.inspect_table(table, "fraud", positive="0.0").positives == 120


def test_duplicates_and_unlabelled_rows_are_counted():
    table = pd.concat([TABLE.assign(id=ROW)] * 2, ignore_index=True)[:160]
    table.loc[[20, 21, 22], "fraud"] = None
    data = lab.inspect_table(table, "fraud")
    assert (len(data.y), data.without_target, data.groups) == (157, 3, None)
    assert data.duplicates == "10 rows repeat another; identical rows share a fold."


def test_the_fewest_positives_that_the_message_names_do_work():
    with pytest.raises(ValueError, match=r"'yes' has 9 rows\. At least 10"):
        lab.inspect_table(TABLE[~FRAUD | (FRAUD.cumsum() <= 9)], "fraud")
    data = lab.inspect_table(TABLE[~FRAUD | (FRAUD.cumsum() <= 10)], "fraud")
    result = lab.compare(LogisticRegression(), data.X, data.y, n_jobs=1)
    assert result.summary["roc_auc"].notna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "frud"}, "Did you mean 'fraud'"),
        ({"target": "city"}, "3 classes"),
        ({"positive": "maybe"}, "not among the classes"),
        ({"drop": ["cost"]}, "no drop= column 'cost'"),
        ({"group": "fraud"}, "is the target"),
        ({"drop": list(TABLE)[:-1]}, "No column is left"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lab.inspect_table(TABLE, **{"target": "fraud"} | options)


def test_new_rows_are_matched_to_the_training_spelling():
    data = inspected()
    shouted = TABLE.assign(city=TABLE["city"].str.upper()).rename(columns=str.upper)
    result = lab.compare(
        LogisticRegression(), data.X, data.y, strategies=["none"], n_jobs=1
    )
    model = result.refit(result.choice)
    assert (
        model.predict_proba(data.features(shouted)) == model.predict_proba(data.X)
    ).all()


def test_what_is_too_slow_is_left_out_or_refused():
    def judged(rows, columns):
        X = pd.DataFrame(np.broadcast_to(0.0, (rows, columns)), copy=False)
        return list(Workload.of(X, np.arange(rows) % 20 == 0).too_slow())

    assert judged(62_000, 85) == judged(250_000, 6) == []
    assert judged(143_000, 85) == ["smoteenn"]
    assert judged(145_000, 85) == ["enn", "smoteenn"]
    with pytest.raises(ValueError, match="1,001 columns"):
        check_width(pd.DataFrame(np.zeros((2, 1001))))
