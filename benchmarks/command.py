"""Whole runs of `imbalance-lab compare`: time, and the memory of all its processes."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import psutil

import imbalance_lab as lab

from .inputs import mixed_table
from .timing import duration, show

PROGRAM = Path(sys.executable).with_name("imbalance-lab")


def watched(*arguments: object) -> tuple[bytes, float, int]:
    """Return what a command prints, its seconds, and its peak memory in bytes."""
    start, peak = time.perf_counter(), 0
    command = [PROGRAM, *map(str, arguments)]
    with TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(p.memory_info().rss for p in family))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return output.read(), seconds, peak


def run_command(*arguments: object) -> tuple[Any, float, int]:
    printed, seconds, peak = watched("compare", *arguments, "--json")
    return json.loads(printed), seconds, peak


def timed(name: str, *arguments: object) -> dict[str, str]:
    record, seconds, peak = run_command(*arguments)
    return {
        "table": name,
        "time": duration(seconds),
        "peak memory": f"{peak / 1e9:.2f} GB",
        "model": record["model"],
        "left out": ", ".join(record["left_out"]),
    }


def main() -> None:
    rows = [timed("hypothyroid", lab.example_file(), "--target", "diagnosis")]
    with TemporaryDirectory() as folder:
        for count, is_curved, options in [
            (10_000, False, []),
            (10_000, True, []),
            (10_000, False, ["--model", "logistic"]),
            (100_000, False, []),
            (100_000, True, []),
            (2_000_000, True, []),
        ]:
            path = Path(folder, "table.csv")
            mixed_table(count, is_curved).to_csv(path, index=False)
            shape = "curved" if is_curved else "straight"
            name = " ".join([f"{count:,} rows, {shape}", *options])
            rows.append(timed(name, path, "--target", "y", *options))
    show("The command", rows)
