"""How long a class waits: for each chapter, and for its slowest cell."""

import time
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import execute

from .timing import duration, show

BOOK = Path(__file__).parents[1] / "book"


def run_lesson(path: Path) -> dict[str, str]:
    start = time.perf_counter()
    notebook = execute(nbformat.read(path, 4), cwd=str(BOOK))
    total = time.perf_counter() - start
    clocks = [
        cell.metadata.execution for cell in notebook.cells if cell.cell_type == "code"
    ]
    slowest = max(
        datetime.fromisoformat(clock["iopub.status.idle"])
        - datetime.fromisoformat(clock["iopub.status.busy"])
        for clock in clocks
    )
    return {
        "chapter": path.stem,
        "whole, with kernel start": duration(total),
        "slowest cell": duration(slowest.total_seconds()),
    }


def main() -> None:
    show("Lessons", map(run_lesson, sorted(BOOK.glob("*.ipynb"))))
