"""Whole runs of `imbalance-lab compare`: time, and the memory of all its processes."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

import imbalance_lab as lab

from .inputs import mixed_table
from .timing import duration, show

PROGRAM = Path(sys.executable).with_name("imbalance-lab")


def timed(name: str, *arguments: object) -> dict[str, str]:
    start, peak = time.perf_counter(), 0
    command = [PROGRAM, "compare", *map(str, arguments), "--json"]
    with TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(p.memory_info().rss for p in family))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        record = json.load(output)
    return {
        "table": name,
        "time": duration(seconds),
        "peak memory": f"{peak / 1e9:.2f} GB",
        "left out": ", ".join(record["left_out"]),
    }


def main() -> None:
    with TemporaryDirectory() as folder:
        rows = [timed("hypothyroid", lab.example_file(), "--target", "diagnosis")]
        for count, options in [
            (10_000, ["--report", f"{folder}/report.html"]),
            (10_000, ["--model", "boosting"]),
            (10_000, ["--model", "forest"]),
            (100_000, []),
        ]:
            path = Path(folder, "table.csv")
            mixed_table(count).to_csv(path, index=False)
            name = f"{count:,} rows by 30 mixed columns " + " ".join(
                options
            ).removesuffix(f" {folder}/report.html")
            rows.append(timed(name, path, "--target", "y", *options))
    show("The command", rows)
