"""`sql_auc` beside the five-step query, taken from its lesson."""

import re
import sqlite3
from pathlib import Path
from typing import Any

import duckdb
import nbformat
import pandas as pd

import imbalance_lab as lab

from .inputs import scored_rows
from .timing import OURS, race, show

LESSON = Path(__file__).parents[1] / "book" / "12-sql-auc.ipynb"


def five_steps() -> str:
    code = "\n".join(cell.source for cell in nbformat.read(LESSON, 4).cells)
    steps = re.findall(r'step\("(\w+)", "+([^"]+)"', code)
    clauses = ", ".join(f"{name} AS ({query})" for name, query in steps)
    return f"WITH {clauses} SELECT auc FROM area"


def on_engine(engine: str, power: int) -> dict[str, str]:
    y, score = scored_rows(10**power)
    rows = pd.DataFrame({"label": y, "score": score})
    db: Any
    if engine == "DuckDB":
        db = duckdb.connect()
        db.execute("SET enable_progress_bar = false")
        db.from_df(rows).create("predictions")
    else:
        db = sqlite3.connect(":memory:")
        rows.to_sql("predictions", db, index=False)
    query = five_steps()
    rivals = {
        OURS: lambda: lab.sql_auc(db, "predictions"),
        "five steps": lambda: db.execute(query).fetchall()[0][0],
    }
    return {"input": f"{engine}, 10^{power} rows"} | race(rivals, 3)


def main() -> None:
    jobs = [("DuckDB", 4), ("DuckDB", 7), ("SQLite", 4), ("SQLite", 6)]
    show("AUC in SQL", (on_engine(*job) for job in jobs))
