"""What the command does with no option: models, time, and features that leak."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from imbalance_lab.auditing.measures import HEADLINE
from tests.examples import payments, rare_rows, ring_rows, turning_rows

DAYS = pd.date_range("2020-01-01", periods=1500).strftime("%d/%m/%Y")


@pytest.fixture
def record(command):
    def run(table, *options, model="logistic"):
        plain = [] if "--strategies" in options else ["--strategies", "none"]
        arguments = ["--target", "y", "--json", *plain, *options]
        return json.loads(command(*arguments, table=table, model=model)[1])

    return run


def table_of(X, y):
    return pd.DataFrame(X).rename(columns="x{}".format).assign(y=y)


def test_the_default_compares_three_models(record):
    found = record(table_of(*ring_rows()), "--strategies", "rus", model=None)
    assert list(found["models"]) == ["logistic", "forest", "boosting"]
    assert found["model"] != "logistic"
    assert list(found["summary"]) == ["none", "rus"]
    assert found["summary"]["none"] == found["models"][found["model"]]
    assert found["choice"] in found["summary"]
    assert list(found["expected"]) == HEADLINE
    assert all(e["low"] < e["estimate"] < e["high"] for e in found["expected"].values())


@pytest.mark.parametrize("has_dates", [True, False])
def test_later_rows_lead_when_they_do_worse(record, tmp_path, has_dates):
    table, told = table_of(*turning_rows()), ["--row-order"]
    if has_dates:
        table, told = (
            table.assign(day=DAYS).sample(frac=1, random_state=0),
            ["--time", "day"],
        )
    found = record(table, "--report", tmp_path / "r.html")
    assert found["tested_on"] == "later rows"
    assert "Later rows did worse" in found["advice"]
    assert found["expected"] == record(table, *told)["expected"]
    shuffled = record(table, "--shuffle")
    assert shuffled["expected"] == found["other_tests"]["shuffled"]
    assert (
        shuffled["expected"]["roc_auc"]["low"]
        > found["expected"]["roc_auc"]["estimate"]
    )

    page, names = (tmp_path / "r.html").read_text(encoding="utf-8"), {}
    with parallel_config("sequential"):
        record(table)  # the code reads the file again
        exec(unescape(re.search(r"<pre.*?<code>(.*?)</code>", page, re.S)[1]), names)
    assert names["result"].threshold() == found["threshold"]


@pytest.mark.parametrize("goal", [[], ["--min-recall", 0.8], ["--min-precision", 0.5]])
def test_shuffled_folds_lead_when_later_rows_do_as_well(record, goal):
    for seed in range(3):
        table = table_of(*turning_rows(seed=seed, turn=0)).assign(day=DAYS)
        found = record(table, *goal)
        assert found["tested_on"] == "shuffled folds"
        assert "did not do clearly worse" in found["advice"]


def test_a_rising_rate_is_worse_although_the_ranking_holds(record):
    rng = np.random.default_rng(0)
    risk = rng.normal(size=3000) + np.linspace(-0.6, 0.6, 3000)
    table = table_of(risk[:, None], (risk + rng.normal(size=3000) > 1.8).astype(int))
    assert "the share flagged is" in record(table, "--budget", 0.1)["advice"]


def test_dates_that_cannot_be_tested_are_explained(record):
    table = table_of(*rare_rows()).assign(
        day=np.resize(["2024-01-01", "2024-02-01"], 200)
    )
    assert "have 2 different times" in record(table)["advice"]


def test_rows_sorted_by_class_are_shuffled(record):
    found = record(table_of(*rare_rows(1000, 100)).sort_values("y"))
    assert (found["tested_on"], found["other_tests"]) == ("shuffled folds", {})
    assert "drift" not in found["advice"]


def test_a_giveaway_stays_out_of_the_advice_until_it_is_kept(record):
    table = payments().rename(columns={"fraud": "y"})
    table["refund"] = np.where(table["y"] == "yes", "paid", "none due")
    found, dropped = record(table), record(table, "--drop", "refund")
    for name in ("expected", "summary", "threshold", "categorical", "dropped"):
        assert found[name] == dropped[name]
    assert list(found["giveaways"]) == ["refund"]
    assert "leave out 'refund'" in found["advice"]
    kept = record(table, "--keep", "refund")
    assert (kept["giveaways"], kept["other_tests"]) == ({}, {})
    assert kept["expected"] == found["other_tests"]["with_giveaways"]
    assert kept["expected"]["roc_auc"]["estimate"] == 1
    assert "rely on refund" in record(table[["refund", "y"]])["advice"]
