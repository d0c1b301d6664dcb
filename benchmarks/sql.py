"""`sql_auc` beside the five-step query of its lesson, and beside Spark's evaluator."""

import re
import sqlite3
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import nbformat
import pandas as pd

import imbalance_lab as lab
from tests import servers

from .inputs import scored_rows
from .timing import OURS, duration, race, show

LESSON = Path(__file__).parents[1] / "book" / "12-sql-auc.ipynb"

# Rows as a power of ten, the share of positives, and the decimals kept.
Case = tuple[int, float, int | None]


def five_steps() -> str:
    code = "\n".join(cell.source for cell in nbformat.read(LESSON, 4).cells)
    steps = re.findall(r'step\("(\w+)", "+([^"]+)"', code)
    clauses = ", ".join(f"{name} AS ({query})" for name, query in steps)
    return f"WITH {clauses} SELECT auc FROM area"


def table(power: int, share: float, decimals: int | None) -> tuple[str, pd.DataFrame]:
    y, score = scored_rows(10**power, share)
    name = f"10^{power} rows, {share:.0%} positive" + f", {decimals} decimals" * bool(
        decimals
    )
    return name, pd.DataFrame({"label": y, "score": score.round(decimals or 16)})


def store(engine: str, db: Any, rows: pd.DataFrame) -> None:
    db.execute("DROP TABLE IF EXISTS predictions")
    if engine == "DuckDB":
        db.from_df(rows).create("predictions")
    elif engine == "SQLite":
        rows.to_sql("predictions", db, index=False)
    else:
        db.execute("CREATE TABLE predictions (label integer, score double precision)")
        with db.cursor().copy("COPY predictions FROM STDIN (FORMAT csv)") as copy:
            copy.write(rows.to_csv(header=False, index=False))
        db.execute("ANALYZE predictions")
        db.commit()


def against_five_steps(engine: str, db: Any, case: Case) -> dict[str, str]:
    (name, rows), query = table(*case), five_steps()
    store(engine, db, rows)
    rivals = {
        OURS: lambda: lab.sql_auc(db, "predictions"),
        "peer": lambda: db.execute(query).fetchall()[0][0],
    }
    return {"engine": engine, "input": name} | race(rivals, 5)


def against_evaluator(spark: Any, case: Case) -> dict[str, str]:
    from pyspark.ml.evaluation import BinaryClassificationEvaluator

    name, rows = table(*case)
    evaluator = BinaryClassificationEvaluator(rawPredictionCol="score", numBins=0)
    with TemporaryDirectory() as folder:
        duckdb.from_df(rows).to_parquet(f"{folder}/rows.parquet")
        stored = spark.read.parquet(f"{folder}/rows.parquet")
        stored.createOrReplaceTempView("predictions")
        rivals = {
            OURS: lambda: lab.sql_auc(spark, "predictions"),
            "peer": lambda: evaluator.evaluate(stored),
        }
        return {"engine": "Spark", "input": name} | race(rivals, 5)


def from_parquet(share: float) -> dict[str, str]:
    """Positives score u^(1/2) and negatives u, so the true AUC is 2/3."""
    with TemporaryDirectory() as folder:
        settings = {"memory_limit": "2GB", "temp_directory": folder}
        db = duckdb.connect(config=settings)
        db.execute("SET enable_progress_bar = false")
        db.execute(
            "COPY (SELECT label, IF(label, sqrt(u), u) AS score FROM (SELECT random() "
            f"< {share} AS label, random() AS u FROM range(100000000))) "
            f"TO '{folder}/p.parquet'"
        )
        db.read_parquet(f"{folder}/p.parquet").create_view("predictions")
        start = time.perf_counter()
        auc = lab.sql_auc(db, "predictions")
        seconds = time.perf_counter() - start
    return {"positives": f"{share:.0%}", "time": duration(seconds), "AUC": f"{auc:.4f}"}


def cases(power: int) -> list[Case]:
    return [(power, 0.01, None), (4, 0.01, None), (power, 0.5, None), (power, 0.01, 3)]


def main() -> None:
    duck, lite = duckdb.connect(), sqlite3.connect(":memory:")
    duck.execute("SET enable_progress_bar = false")
    rows = [against_five_steps("DuckDB", duck, case) for case in cases(7)]
    rows += [against_five_steps("SQLite", lite, case) for case in cases(6)[:2]]
    with servers.postgres() as db:
        rows += [against_five_steps("PostgreSQL", db, c) for c in cases(6)]
    with servers.spark() as spark:
        rows += [against_evaluator(spark, case) for case in cases(6)]
    show("AUC in SQL", rows)
    show("DuckDB, 10^8 rows of Parquet, 2 GB limit", map(from_parquet, (0.01, 0.5)))
