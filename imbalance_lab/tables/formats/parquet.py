"""Parquet files."""

import glob
from pathlib import Path

import pandas as pd

from ..limits import check_size
from ..reading import Reading

_NESTED = ("list", "array", "struct", "map", "blob")


def read_parquet(path: Path, reading: Reading) -> pd.DataFrame:
    import duckdb

    try:
        with duckdb.connect() as db:
            db.execute("SET enable_progress_bar = false")
            source = db.read_parquet(
                glob.escape(str(path.resolve())), hive_partitioning=False
            )
            check_size(rows := len(source), "rows")  # counted from the metadata
            check_size(rows * len(source.columns), "cells")
            table: pd.DataFrame = source.df()
            nested = [
                c
                for c, kind in zip(source.columns, source.types, strict=True)
                if kind.id in _NESTED
            ]
    except duckdb.Error as error:
        raise ValueError(f"{path.name} cannot be read as Parquet: {error}") from error
    for name in nested:
        table[name] = table[name].map("nested {}".format, na_action="ignore")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
