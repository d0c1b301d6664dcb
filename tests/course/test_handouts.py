import json
import subprocess
import sys

import nbformat
import pytest
from nbclient import execute

from book._ext.handouts import write_handouts
from tests.course.lessons import BOOK, LESSONS, code, tagged


@pytest.fixture
def folder(tmp_path):
    write_handouts(BOOK, tmp_path / "handouts")
    return tmp_path / "handouts"


def test_nothing_is_given_away_and_nothing_else_is_lost(folder):
    for name, lesson in LESSONS.items():
        notebook = nbformat.read(folder / f"{name}.ipynb", 4)
        nbformat.validate(notebook)
        hidden = tagged(lesson, "solution") + tagged(lesson, "claim")
        kept = [cell.source for cell in code(lesson) if cell not in hidden]
        assert [cell.source for cell in code(notebook.cells)] == kept
        assert not any(cell.outputs for cell in code(notebook.cells))
        text = "\n".join(cell.source for cell in notebook.cells)
        assert "<summary>Answer" not in text
        assert ".md)" not in text
        assert "**3.**" in text
        assert "## What to take away" in text


def test_no_cell_needs_a_name_from_a_removed_one(folder):
    command = [sys.executable, "-m", "ruff", "check", "--select", "F821", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("return ...", "return 1", 1),
        lambda text: text.replace('"execution_count": null', '"execution_count": 1', 1),
        lambda text: text[:100],
        lambda text: "[]",
    ],
)
def test_an_edited_notebook_is_kept(folder, edit, capsys):
    target = folder / "01-accuracy.ipynb"
    work = edit(target.read_text(encoding="utf-8"))
    target.write_text(work, encoding="utf-8")
    write_handouts(BOOK, folder)
    assert target.read_text(encoding="utf-8") == work
    assert capsys.readouterr().out.count("has been edited") == 1


def test_an_untouched_handout_follows_its_lesson(folder, tmp_path):
    lesson = json.loads((BOOK / "01-accuracy.ipynb").read_bytes())
    lesson["cells"][0]["source"] = ["# A new title"]
    (tmp_path / "01-accuracy.ipynb").write_text(json.dumps(lesson))
    write_handouts(tmp_path, folder)
    assert (
        nbformat.read(folder / "01-accuracy.ipynb", 4).cells[0].source
        == "# A new title"
    )


@pytest.mark.full
@pytest.mark.parametrize("name", LESSONS)
def test_a_handout_runs_from_top_to_bottom(folder, name):
    done = execute(nbformat.read(folder / f"{name}.ipynb", 4), cwd=str(folder))
    for starter in tagged(done.cells, "exercise"):
        said = starter.outputs[-1].data["text/plain"]
        assert said.startswith(("Not started yet", "The bug is still there"))
