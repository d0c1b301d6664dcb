"""Rerun lessons with five seeds, and report each conclusion that does not hold."""

import argparse
import ast
import io
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, SupportsFloat
from unittest.mock import patch

import matplotlib.pyplot as plt
from joblib import Parallel, delayed, parallel_config

import imbalance_lab as lab
from imbalance_lab.course.claims import across_seeds, assert_quoted

LESSONS = Path(__file__).parents[1]
SEEDS = range(5)

Place = tuple[int, int, str]  # the cell, the line, and the text that is claimed


@dataclass
class Run:
    """What one seed gave: failed claims, and values to compare with other seeds."""

    failures: list[str] = field(default_factory=list)
    values: dict[Place, float] = field(default_factory=dict)


def code_cells(lesson: Path, seed: int) -> Iterator[tuple[int, str, bool]]:
    """Give each code cell's position and source, and whether it is a claim."""
    changed = 0
    for place, cell in enumerate(json.loads(lesson.read_bytes())["cells"]):
        if cell["cell_type"] == "code":
            source = "".join(cell["source"])
            source, count = re.subn(r"(?m)^SEED = 0\b", f"SEED = {seed}", source)
            changed += count
            yield place, source, "claim" in cell["metadata"].get("tags", [])
    if changed != 1:
        raise ValueError(f"{lesson.name} must have one line `SEED = 0`.")


def run(lesson: Path, seed: int) -> Run:
    """Run a lesson to its end, whichever of its claims fail."""
    found, names = Run(), {"__name__": "lesson"}

    def quoted(text: str, value: SupportsFloat) -> None:
        if seed == 0:  # the text quotes the stored run
            assert_quoted(text, value)

    def record(text: str, value: SupportsFloat) -> None:
        found.values[place, sys._getframe(1).f_lineno, text] = float(value)

    plt.switch_backend("agg")
    with (
        patch.object(lab, "assert_quoted", quoted),
        patch.object(lab, "assert_across_seeds", record),
        redirect_stdout(io.StringIO()),
        parallel_config(backend="sequential"),  # the other seeds have the other cores
    ):
        for place, source, is_claim in code_cells(lesson, seed):
            for statement in ast.parse(source).body:
                try:
                    exec(compile(ast.Module([statement], []), "", "exec"), names)
                except AssertionError as error:
                    if not is_claim:
                        raise
                    what = str(error) or ast.unparse(statement)
                    found.failures.append(f"seed {seed}, cell {place}: {what}")
            plt.close("all")
    return found


def problems(runs: Sequence[Run]) -> list[str]:
    """List the failed claims, and what the text says wrongly about all the seeds."""
    found = [failure for each in runs for failure in each.failures]
    by_place: dict[Place, list[Any]] = defaultdict(list)
    for each in runs:
        for place, value in each.values.items():
            by_place[place].append(value)
    for (cell, _, text), values in by_place.items():
        if (measured := across_seeds(text, values)) != text:
            found.append(f"cell {cell}: the text says {text}, the seeds {measured}.")
    return found


def check(lessons: Sequence[Path]) -> bool:
    """Print a line for each lesson, then its problems. Return whether it had none."""
    jobs = (delayed(run)(lesson, seed) for lesson in lessons for seed in SEEDS)
    runs, holds = Parallel(n_jobs=-1, return_as="generator")(jobs), True
    for lesson in lessons:
        found = problems([next(runs) for _ in SEEDS])
        print(f"{lesson.stem}: {'FAILS' if found else 'holds'}", flush=True)
        for problem in found:
            holds = False
            print(f"  {problem}")
    return holds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", nargs="?", default="", help="such as 04")
    chapter = parser.parse_args().chapter
    if not (chosen := sorted(LESSONS.glob(f"{chapter}*.ipynb"))):
        parser.error(f"No lesson's name starts with {chapter!r}.")
    sys.exit(not check(chosen))
