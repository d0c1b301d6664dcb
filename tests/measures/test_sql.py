import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.metrics import roc_auc_score

import imbalance_lab as lab
from tests.examples import FAWCETT, HANLEY, scored_rows


@pytest.fixture(scope="module", params=["duckdb", "sqlite"])
def db(request):
    connect = duckdb.connect if request.param == "duckdb" else sqlite3.connect
    with closing(connect(":memory:")) as connection:
        yield connection


def store(db, labels, scores, columns="label INTEGER, score DOUBLE"):
    db.execute("DROP TABLE IF EXISTS t")
    db.execute(f"CREATE TABLE t ({columns})")
    for row in zip(
        *(np.array(c, dtype=object).tolist() for c in (labels, scores)), strict=True
    ):
        db.execute("INSERT INTO t VALUES (?, ?)", row)
    db.commit()


@settings(max_examples=30)
@given(rows=scored_rows())
def test_equal_to_scikit_learn(db, rows):
    store(db, *rows)
    assert abs(lab.sql_auc(db, "t") - roc_auc_score(*rows)) < 1e-12


@pytest.mark.parametrize(
    "kind", ["INTEGER", "UTINYINT", "HUGEINT", "DECIMAL(5, 2)", "REAL"]
)
def test_published_ratings_in_any_number_type(db, kind):
    store(db, *HANLEY, f"label BOOLEAN, score {kind}")
    assert lab.sql_auc(db, "t") == pytest.approx(2642 / 2958, abs=1e-15)


def test_text_labels_are_values_not_sql(db):
    labels = ["it's' OR 1=1 --" if label else "ok" for label in FAWCETT[0]]
    store(db, labels, FAWCETT[1], "label TEXT, score DOUBLE")
    assert lab.sql_auc(db, "t", pos_label=labels[0]) == pytest.approx(0.68)
    with pytest.raises(ValueError, match="Say which is positive"):
        lab.sql_auc(db, "t")


@pytest.mark.parametrize(
    "name", ['a "b"; DROP TABLE t', "by_score", "ranked", "{score}?", "a.b"]
)
def test_names_stay_names(db, name):
    store(db, *FAWCETT)
    quoted = '"' + name.replace('"', '""') + '"'
    db.execute(
        f'CREATE TEMP VIEW {quoted} AS SELECT label "Is Bad", score {quoted} FROM t'
    )
    assert lab.sql_auc(db, name, label="is bad", score=name) == pytest.approx(0.68)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        ([], [], {}, "is empty"),
        ([0, 0], [1, 2], {}, "only one class"),
        ([0, 1, 2], [1, 2, 3], {}, "more than two classes"),
        ([0, 1, None], [1, 2, 3], {}, "missing labels .* in 1 of"),
        ([0, 1, 1], [1, None, None], {}, "cannot be ranked in 2 of"),
        ([0, 1], [1, np.nan], {}, "cannot be ranked in 1 of"),
        ([0, 1], [1, np.inf], {}, "cannot be ranked in 1 of"),
        ([0, 1], [1, 2], {"score": "risk"}, r"no column 'risk'.*\['label', 'score'\]"),
        ([0, 1], [1, 2], {"table": "absent"}, "no table or view named 'absent'"),
        ([0, 1], [1, 2], {"pos_label": "yes"}, "not among the labels"),
    ],
)
def test_bad_input_is_named_and_the_transaction_survives(
    db, labels, scores, options, message
):
    store(db, labels, scores)
    db.execute("BEGIN")
    db.execute("CREATE TABLE pending AS SELECT 7 AS x")
    try:
        with pytest.raises(ValueError, match=message):
            lab.sql_auc(db, **{"table": "t"} | options)
        assert db.execute("SELECT x FROM pending").fetchall() == [(7,)]
    finally:
        db.rollback()


def test_scores_stored_as_text_are_refused(db):
    store(db, [0, 1], ["9", "10"], "label INTEGER, score TEXT")
    with pytest.raises(ValueError, match="cannot be ranked in 2 of"):
        lab.sql_auc(db, "t")


def test_sqlite_row_factory_is_bypassed():
    with closing(sqlite3.connect(":memory:")) as db:
        store(db, *FAWCETT)
        db.row_factory = lambda cursor, row: {"row": row}
        assert lab.sql_auc(db, "t") == pytest.approx(0.68)


def test_other_connections_are_refused():
    with pytest.raises(ValueError, match="got str"):
        lab.sql_auc("scores.db", "t")
