"""How long a class waits: for each chapter, the site and the tests."""

import subprocess
import time
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import execute

from .timing import duration, show

BOOK = Path(__file__).parents[1] / "book"


def run_lesson(path: Path) -> dict[str, str]:
    start = time.perf_counter()
    notebook = execute(
        nbformat.read(path, 4), cwd=str(BOOK), extra_arguments=["--log-level=ERROR"]
    )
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


def run_target(target: str) -> dict[str, str]:
    start = time.perf_counter()
    subprocess.run(["make", target], cwd=BOOK.parent, check=True, capture_output=True)
    return {"command": f"make {target}", "time": duration(time.perf_counter() - start)}


def main() -> None:
    show("Lessons", map(run_lesson, sorted(BOOK.glob("*.ipynb"))))
    show("The site and the tests", map(run_target, ("book", "test")))
