"""A notebook, copied anywhere, runs against the installed package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]


def run(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_copied_notebook_runs(tmp_path, origin):
    if origin == "wheel":
        run("-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        source = next(tmp_path.glob("*.whl"))
    else:
        source = f"git+{ROOT.as_uri()}"
    installed = tmp_path / "installed"
    run("-m", "pip", "install", "--no-deps", "--target", installed, source)

    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}
    found = run(
        "-c", "import imbalance_lab; print(imbalance_lab.__file__)", **elsewhere
    )
    assert Path(found.strip()).is_relative_to(installed)
    command = [installed / "bin" / "imbalance-lab", "compare"]
    table = installed / "imbalance_lab" / "datasets" / "data" / "hypothyroid.csv.gz"
    run(*command, table, "--target", "diagnosis", "--report", "r.html", **elsewhere)
    assert "Flag the rows that score" in (tmp_path / "r.html").read_text("utf-8")
    # Between them these use the data, the SQL file, the plots and worker processes.
    for name in ("02-fair-test.ipynb", "12-sql-auc.ipynb"):
        shutil.copy(ROOT / "book" / name, tmp_path)
        run("-m", "nbconvert", "--to", "notebook", "--execute", name, **elsewhere)
