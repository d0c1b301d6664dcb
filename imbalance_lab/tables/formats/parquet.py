"""Parquet files."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from ..limits import check_size
from ..packed import PIECE_CELLS
from ..reading import Reading

_NESTED = ("list", "array", "struct", "map", "blob")
_VECTOR = 2048  # rows, as DuckDB hands them over


def _frames(db: Any, source: Any, in_pieces: bool) -> Iterator[pd.DataFrame]:
    if not in_pieces:
        check_size(rows := len(source), "rows")  # counted from the metadata
        check_size(rows * len(source.columns), "cells")
        yield source.df()
        return
    vectors = 2 * PIECE_CELLS // (_VECTOR * len(source.columns)) + 1
    result = db.execute(source.sql_query())
    while len(frame := result.fetch_df_chunk(vectors)):
        yield frame


def read_parquet(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    import duckdb

    try:
        with duckdb.connect() as db:
            db.execute("SET enable_progress_bar = false")
            source = db.read_parquet(
                glob.escape(str(path.resolve())), hive_partitioning=False
            )
            kinds, first = dict(zip(source.columns, source.types, strict=True)), 1
            for table in _frames(db, source, reading.in_pieces):
                for name in (c for c, kind in kinds.items() if kind.id in _NESTED):
                    table[name] = table[name].map(
                        "nested {}".format, na_action="ignore"
                    )
                yield table.set_axis(
                    pd.RangeIndex(first, first + len(table), name="row")
                )
                first += len(table)
    except duckdb.Error as error:
        raise ValueError(f"{path.name} cannot be read as Parquet: {error}") from error
