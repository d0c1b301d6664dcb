"""The same behaviour on all four engines."""

import re
import sqlite3
import sys
from contextlib import closing
from decimal import Decimal
from itertools import pairwise
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.metrics import roc_auc_score, roc_curve

import imbalance_lab as lab
from imbalance_lab.sql import planning
from imbalance_lab.sql.engines import engine_for
from imbalance_lab.sql.writing import Source
from tests import servers
from tests.examples import FAWCETT, HANLEY, scored_rows

CONNECT = {
    "duckdb": lambda: closing(duckdb.connect()),
    "sqlite": lambda: closing(sqlite3.connect(":memory:")),
    "postgres": servers.postgres,
    "spark": lambda: servers.spark(**{"spark.sql.shuffle.partitions": 4}),
}


def served(name):
    return pytest.param(name, marks=[pytest.mark.full, pytest.mark.xdist_group(name)])


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def run(self, statement):
        if self.dialect == "spark":
            return [tuple(row) for row in self.connection.sql(statement).collect()]
        result = self.connection.execute(statement)
        return result.fetchall() if result.description else []

    def quote(self, name):
        mark = "`" if self.dialect == "spark" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def store(self, *values, columns="label INTEGER, score DOUBLE"):
        rows = list(
            zip(*(np.array(c, dtype=object).tolist() for c in values), strict=True)
        )
        if self.dialect == "spark":
            columns = columns.replace("TEXT", "STRING")
            doubles = [
                "DOUBLE" in c or "REAL" in c for c in re.split(r", (?=\D)", columns)
            ]
            rows = [
                [
                    float(v) if d and v is not None else v
                    for v, d in zip(row, doubles, strict=True)
                ]
                for row in rows
            ]
            self.connection.createDataFrame(rows, columns).createOrReplaceTempView("t")
            return
        is_postgres = self.dialect == "postgres"
        self.run("DROP TABLE IF EXISTS t" + " CASCADE" * is_postgres)
        self.run(f"CREATE TABLE t ({columns.replace('DOUBLE', 'DOUBLE PRECISION')})")
        marks = ", ".join(["%s" if is_postgres else "?"] * len(values))
        for row in rows:
            self.connection.execute(f"INSERT INTO t VALUES ({marks})", row)
        self.connection.commit()


@pytest.fixture(
    scope="module", params=["duckdb", "sqlite", served("postgres"), served("spark")]
)
def db(request):
    with CONNECT[request.param]() as connection:
        yield Database(request.param, connection)


@pytest.fixture(params=["grouped", "placed", "ungrouped"])
def route(request, monkeypatch, db):
    """Send even a small table by each of the ways that large ones take."""
    if request.param != "grouped":
        if db.dialect == "spark" and request.param == "placed":
            pytest.skip("Spark never places scores")
        monkeypatch.setattr(planning, "_BUCKETS", 2)  # so that few rows fill them
        monkeypatch.setattr(planning.Plan, "_seldom_tied", lambda plan: True)
        share = 1 if request.param == "placed" else 0
        monkeypatch.setattr(planning, "_RARE_ENOUGH", share)


def test_area_and_curve_equal_scikit_learns(db, route):
    @settings(max_examples=4 if db.dialect == "spark" else 25)
    @given(rows=scored_rows())
    def equal(rows):
        db.store(*rows)
        assert abs(lab.sql_auc(db.connection, "t") - roc_auc_score(*rows)) < 1e-12
        fpr, tpr, cuts = roc_curve(*rows, drop_intermediate=False)
        points = lab.sql_roc_points(db.connection, "t").to_numpy()
        assert points == pytest.approx(np.c_[cuts, fpr, tpr], abs=1e-12)

    equal()


@pytest.mark.parametrize("kind", ["SMALLINT", "BIGINT", "DECIMAL(5, 2)", "REAL"])
def test_published_ratings_in_any_number_type(db, route, kind):
    as_stored = Decimal if "DECIMAL" in kind and db.dialect != "sqlite" else int
    scores = [as_stored(int(rating)) for rating in HANLEY[1]]
    db.store(np.array(HANLEY[0], bool), scores, columns=f"label BOOLEAN, score {kind}")
    assert lab.sql_auc(db.connection, "t") == pytest.approx(2642 / 2958, abs=1e-15)


def test_integers_too_close_for_a_float_stay_distinct(db, route):
    scores = [2**60 + step for step in (0, 1, 2, 3)]
    db.store([0, 1, 0, 1], scores, columns="label INTEGER, score BIGINT")
    assert lab.sql_auc(db.connection, "t") == 0.75


def test_a_large_table_takes_the_shortcut_and_stays_exact(db):
    # Multiplying by a prime scatters the scores; the halving ties some of them.
    numbers = {
        "duckdb": "range(150000) AS r(i)",
        "postgres": "generate_series(0::bigint, 149999) AS r(i)",
        "spark": "range(150000) AS r(i)",
        "sqlite": "(WITH r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r "
        "LIMIT 150000) SELECT i FROM r)",
    }[db.dialect]
    db.run(
        "CREATE TEMPORARY VIEW large AS SELECT i % 53 = 0 AS label, "
        f"i * 7919 % 100003 + CASE WHEN i % 53 = 0 THEN 30000 ELSE 0 END AS score "
        f"FROM {numbers}"
    )
    i = np.arange(150_000)
    expected = roc_auc_score(i % 53 == 0, i * 7919 % 100003 + 30000 * (i % 53 == 0))
    assert abs(lab.sql_auc(db.connection, "large") - expected) < 1e-12
    query = lab.sql_query(db.connection, "large")
    assert ("placed" in query) == (db.dialect in ("duckdb", "postgres"))
    assert ("GROUP BY score" in query) == ("placed" in query)


@pytest.mark.parametrize("name", ["auc", "roc"])
def test_counts_whose_products_pass_2_to_the_63(db, name):
    # So many rows would take minutes, so their counts replace the first step.
    db.store(
        [1, 2],
        [4 * 10**9, 9 * 10**9],
        [9 * 10**9, 10**9],
        columns="score INTEGER, pos BIGINT, neg BIGINT",
    )
    bucket = "score" if db.dialect == "spark" else ""
    query = Source(db.dialect, ("t",), "", "").query(name, bucket, positive="1")
    rest = re.split(r"GROUP BY score\n\),", query)[1]
    result = db.run(f"WITH counted AS (SELECT *, score AS bucket FROM t),{rest}")
    expected = {"auc": (81 + (36 + 9) / 2) / 130, "roc": 9 / 13}[name]
    assert abs(result[0][2] - expected) < 1e-12


def test_segments_with_one_class_or_no_name(db, route):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"label": 1 * (rng.random(90) < 0.4), "score": rng.integers(0, 9, 90)}
    )
    rows["month"], rows["version"] = (
        np.repeat(["jan", "feb", None], 30),
        np.arange(90) % 2,
    )
    rows.loc[:29:2, "label"] = 0
    db.store(
        *(
            column.astype(object).where(column.notna(), None)
            for _, column in rows.items()
        ),
        columns="label INTEGER, score INTEGER, month TEXT, version INTEGER",
    )
    found = lab.sql_auc_by(db.connection, "t", ["Month", "version"]).reset_index()
    parts = rows.groupby(["month", "version"], dropna=False)
    assert len(found) == len(parts) == 6
    for (_, part), row in zip(parts, found.itertuples(), strict=True):
        assert (row.positives, row.negatives) == (
            part.label.sum(),
            15 - part.label.sum(),
        )
        if row.positives:
            assert abs(row.auc - roc_auc_score(part.label, part.score)) < 1e-12
        else:
            assert np.isnan(row.auc)
    assert found["note"].tolist() == ["", "", "undefined: no positives", "", "", ""]


def test_the_printed_query_runs_as_it_is(db):
    db.store(*FAWCETT)
    for asked in (db.dialect, db.connection):
        assert db.run(lab.sql_query(asked, "t"))[0][2] == pytest.approx(0.68)
        assert len(db.run(lab.sql_query(asked, "t", curve=True))) == 20


@pytest.mark.parametrize("odd", ["it's' OR 1=1 --", "\\' %s {x} é"])
def test_text_labels_are_values_not_sql(db, odd):
    labels = [odd if label else "ok" for label in FAWCETT[0]]
    db.store(labels, FAWCETT[1], columns="label TEXT, score DOUBLE")
    assert lab.sql_auc(db.connection, "t", pos_label=odd) == pytest.approx(0.68)
    with pytest.raises(ValueError, match="Say which is positive"):
        lab.sql_auc(db.connection, "t")


@pytest.mark.parametrize(
    "name", ['A "b" `c`; DROP TABLE t', "scored", "counted", "{{ score }}? %s", "a.b"]
)
def test_names_stay_names(db, route, name):
    db.store(*FAWCETT)
    quoted = db.quote(name)
    db.run(
        f"CREATE TEMPORARY VIEW {quoted} AS "
        f"SELECT label AS {db.quote('Is Bad')}, score AS {quoted} FROM t"
    )
    auc = lab.sql_auc(db.connection, name, label="is bad", score=name)
    db.run(f"DROP VIEW {quoted}")
    assert auc == pytest.approx(0.68)


def test_a_table_in_another_schema(db):
    schema = "risk" if db.dialect == "spark" else "Risk Team"
    make = "ATTACH ':memory:' AS" if db.dialect == "sqlite" else "CREATE SCHEMA"
    db.store(*FAWCETT)
    db.run(f"{make} {db.quote(schema)}")
    db.run(f"CREATE TABLE {db.quote(schema)}.t AS SELECT label, -score AS score FROM t")
    for table in (f"{schema}.t", (schema, "t")):
        assert lab.sql_auc(db.connection, table) == pytest.approx(0.32)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        ([], [], {}, "is empty"),
        ([0, 0], [1, 2], {}, "only one class"),
        ([0, 1, 2], [1, 2, 3], {}, "more than two classes"),
        ([0, 1, None], [1, 2, 3], {}, "missing labels .* in 1 of"),
        ([0, 1, 1], [1, None, None], {}, "cannot be ranked in 2 of"),
        ([0, 1], [1, np.nan], {}, "cannot be ranked in 1 of"),
        ([0, 1], [1, -np.inf], {}, "cannot be ranked in 1 of"),
        ([0, 1], [1, 2], {"score": "risk"}, r"no column 'risk'.*\['label', 'score'\]"),
        ([0, 1], [1, 2], {"table": "absent"}, "no table or view named 'absent'"),
        ([0, 1], [1, 2], {"table": "no.such"}, "no table or view"),
        ([0, 1], [1, 2], {"table": "no.such.t"}, "no table or view"),
        ([0, 1], [1, 2], {"table": "(SELECT * FROM t)"}, "no table or view"),
        ([0, 1], [1, 2], {"table": "t.csv"}, "no table or view"),
        ([0, 1], [1, 2], {"pos_label": "yes"}, "not among the labels"),
    ],
)
def test_bad_input_is_named_and_the_transaction_survives(
    db, labels, scores, options, message
):
    db.store(labels, scores)
    if has_transactions := db.dialect != "spark":
        if db.dialect != "postgres":
            db.run("BEGIN")
        db.run("CREATE TABLE pending AS SELECT 7 AS x")
    try:
        with pytest.raises(ValueError, match=message):
            lab.sql_auc(db.connection, **{"table": "t"} | options)
        assert not has_transactions or db.run("SELECT x FROM pending") == [(7,)]
    finally:
        if has_transactions:
            db.connection.rollback()


def test_scores_stored_as_text_are_refused(db):
    db.store([0, 1], ["9", "10"], columns="label INTEGER, score TEXT")
    with pytest.raises(ValueError, match="cannot be ranked in 2 of"):
        lab.sql_auc(db.connection, "t")


@pytest.mark.parametrize("db", [served("postgres")], indirect=True)
def test_postgres_is_left_idle_whatever_its_row_factory(db, monkeypatch):
    from psycopg.rows import dict_row

    db.store(*FAWCETT)
    monkeypatch.setattr(db.connection, "row_factory", dict_row)
    assert lab.sql_auc(db.connection, "T") == pytest.approx(0.68)
    assert db.connection.info.transaction_status.name == "IDLE"


@pytest.mark.parametrize("db", [served("spark")], indirect=True)
@pytest.mark.parametrize("curve", [False, True])
@pytest.mark.parametrize(
    "score",
    [
        "pow(id / 15e4, 40)",
        "IF(id % 50 = 0, id * 1e-12, 0)",
        "IF(id < 30000, id * 1e-12, 0)",  # the first rows hide the pile
    ],
)
def test_spark_never_gathers_the_scores_in_one_partition(db, score, curve):
    db.run(
        f"CREATE OR REPLACE TEMPORARY VIEW t AS SELECT id % 7 = 0 AS label, "
        f"{score} AS score FROM range(150000)"
    )
    query = lab.sql_query(db.connection, "t", curve=curve)
    plan = db.run(f"EXPLAIN {query}")[0][0].splitlines()
    windows = [line for line in plan if "- Window " in line]
    assert windows
    for line in windows:
        assert re.search(r"windowspecdefinition\((bucket|_w\d)#", line), line
    for above, below in pairwise(plan):
        if "SinglePartition" in above:
            assert "HashAggregate(keys=[], functions=[partial_" in below
    counted = re.match(r".*?counted AS .*?\n\)", query, re.S)[0]
    sizes = [
        n for (n,) in db.run(f"{counted} SELECT COUNT(*) FROM counted GROUP BY bucket")
    ]
    assert max(sizes) < sum(sizes) / 25


def test_spark_variables_are_refused():
    with pytest.raises(ValueError, match="Spark would expand"):
        lab.sql_query("spark", "${env:HOME}")


def test_sqlite_row_factory_is_bypassed():
    with closing(sqlite3.connect(":memory:")) as connection:
        Database("sqlite", connection).store(*FAWCETT)
        connection.row_factory = lambda cursor, row: {"row": row}
        assert lab.sql_auc(connection, "t") == pytest.approx(0.68)


def test_other_connections_are_refused():
    with pytest.raises(ValueError, match="got str"):
        lab.sql_auc("scores.db", "t")


def test_big_integers_beside_a_null_stay_distinct_segments(db):
    names = [2**60 + 2, 2**60 + 1, None]
    columns = "label INTEGER, score DOUBLE, shop BIGINT"
    db.store([0, 1] * 3, [1, 2, 2, 1, 1, 1], np.repeat(names, 2), columns=columns)
    found = lab.sql_auc_by(db.connection, "t", "shop")["auc"]
    assert list(found.items()) == [(2**60 + 1, 0), (2**60 + 2, 1), (None, 0.5)]
    both = lab.sql_auc_by(db.connection, "t", ["shop", "label"]).index
    assert [shop for shop, _ in both[:4:2]] == [2**60 + 1, 2**60 + 2]


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_sqlite_columns_may_hold_any_type(db):
    segments = ["a", "a", None, None, 1, 1]
    db.store([0, 1] * 3, [1, 2, 1, 1, 2, 1], segments, columns="label, score, shop")
    assert lab.sql_auc_by(db.connection, "t", "shop")["auc"].tolist() == [0, 1, 0.5]
    db.store([b"0", b"1"], [1, 2], columns="label, score")
    with pytest.raises(ValueError, match="'label' holds binary values"):
        lab.sql_auc(db.connection, "t", pos_label=b"1")


@pytest.mark.parametrize("name", ["scored", "Counted", "ranked", "running", "totals"])
def test_the_printed_query_runs_on_a_table_named_like_one_of_its_steps(db, name):
    db.store(*FAWCETT)
    db.run(f"CREATE TEMPORARY VIEW {db.quote(name)} AS SELECT * FROM t")
    area, curve = (
        db.run(lab.sql_query(db.dialect, name, curve=c)) for c in (False, True)
    )
    db.run(f"DROP VIEW {db.quote(name)}")
    assert (area[0][2], len(curve)) == (pytest.approx(0.68), 20)


def test_a_spark_connect_session_is_taken_for_spark(monkeypatch):
    # The real class needs gRPC and Arrow, and is no subclass of the classic session.
    connect = SimpleNamespace(SparkSession=type("SparkSession", (), {}))
    monkeypatch.setitem(sys.modules, "pyspark.sql.connect.session", connect)
    assert engine_for(connect.SparkSession()).dialect == "spark"
