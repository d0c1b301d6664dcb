"""`imbalance-lab predict` beside a script with pandas and the same fitted pipeline."""

import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import imbalance_lab as lab

from .command import PROGRAM, watched
from .inputs import mixed_table
from .timing import OURS, duration, race, show

SCRIPT = """
import pickle, sys
import pandas as pd
pipeline, names, threshold = pickle.load(open(sys.argv[1], "rb"))
table = pd.read_csv(sys.argv[2])
table["score"] = pipeline.predict_proba(table[names])[:, 1]
table["flag"] = (table["score"] >= threshold).astype(int)
table[["id", "score", "flag"]].to_csv(sys.argv[3], index=False)
"""


def _save(name: str, folder: Path) -> None:
    data = lab.inspect_table(mixed_table(10_000).reset_index(names="id"), "y")
    models = {name: lab.default_models()[name]}
    model = lab.compare(models, data.X, data.y, strategies=["none"]).refit()
    lab.save_model(model, folder / name, features=data.features)
    parts = model.estimator_, list(data.X), model.threshold
    (folder / f"{name}.pkl").write_bytes(pickle.dumps(parts))


def _run(command: list[object], output: Path) -> Path:
    subprocess.run([*command, output], check=True, stdout=subprocess.DEVNULL)
    return output


def main() -> None:
    with TemporaryDirectory() as name:
        folder, rows = Path(name), []
        table = mixed_table(1_000_000).drop(columns="y").reset_index(names="id")
        for count in (10_000, 1_000_000):
            table.head(count).to_csv(folder / f"{count}.csv", index=False)
        for model in lab.default_models():
            _save(model, folder)
        for model, count in [
            *((model, 1_000_000) for model in lab.default_models()),
            ("boosting", 10_000),
        ]:
            source = folder / f"{count}.csv"
            commands = {
                OURS: [PROGRAM, "predict", folder / model, source, "--output"],
                "pandas": [
                    sys.executable,
                    "-c",
                    SCRIPT,
                    folder / f"{model}.pkl",
                    source,
                ],
            }
            rivals = {
                n: partial(_run, c, folder / f"{n}.csv") for n, c in commands.items()
            }
            rows.append(
                {"model": model, "rows": f"{count:,}"} | race(rivals, 3, pd.read_csv)
            )
        show("Scoring a file", rows)

        names, _, body = (folder / "1000000.csv").read_text().partition("\n")
        rows, source = [], folder / "long.csv"
        for millions in (1, 10):
            with source.open("w") as stream:
                stream.writelines([names, "\n", *[body] * millions])
            output = folder / "out.csv"
            _, seconds, peak = watched(
                "predict", folder / "boosting", source, "--output", output
            )
            memory = f"{peak / 1e9:.2f} GB"
            rows.append(
                {
                    "rows": f"{millions},000,000",
                    "time": duration(seconds),
                    "peak memory": memory,
                }
            )
        show("Ten times the rows", rows)
