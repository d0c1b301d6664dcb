"""How large a file may be. Reading stops as soon as a limit is passed."""

MOST = {"rows": 2_000_000, "bytes": 1_000_000_000, "cells": 100_000_000}

# Room for titles and notes, which are told from rows only later.
SPARE_LINES = 100


class TooLargeError(ValueError):
    """The file is past a limit, so there is no use in reading on."""


def check_size(size: int, unit: str) -> None:
    if size > MOST[unit]:
        raise TooLargeError(
            f"The file has over {MOST[unit]:,} {unit}, the limit. Use a sample of its "
            "rows, or fewer columns."
        )
