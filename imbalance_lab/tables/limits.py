"""How large a file may be. Each limit is checked before the memory is spent."""

MOST = {"rows": 250_000, "bytes": 100_000_000, "cells": 50_000_000}

# Room for titles and notes, which are told from rows only later.
SPARE_LINES = 100


def check_size(size: int, unit: str) -> None:
    if size > MOST[unit]:
        raise ValueError(
            f"The file has over {MOST[unit]:,} {unit}, the limit. Use a sample of its "
            "rows, or fewer columns."
        )
