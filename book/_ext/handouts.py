"""Derive student notebooks: the lessons less solutions, answers, claims and outputs."""

import argparse
import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

LESSONS = Path(__file__).parents[1]
STAMP = "handout_fingerprint"

_ANSWER = re.compile(r"\n*<details><summary>Answer</summary>.*?</details>", re.S)
# Reference pages exist only on the site, so links to them become plain words.
_PAGE_LINK = re.compile(r"\[([^]]+)]\([\w-]+\.md(?:#[\w-]+)?\)")

Notebook = dict[str, Any]


def fingerprint(notebook: Notebook) -> str:
    """Sum up everything in a notebook, but for the stamp that records this sum."""
    metadata = {k: v for k, v in notebook["metadata"].items() if k != STAMP}
    content = json.dumps(notebook | {"metadata": metadata}, sort_keys=True)
    return sha256(content.encode()).hexdigest()


def handout(lesson: Notebook) -> Notebook:
    """Return the student's copy of a lesson."""
    cells = []
    for cell in lesson["cells"]:
        if {"solution", "claim"} & set(cell["metadata"].get("tags", [])):
            continue
        if cell["cell_type"] == "code":
            cells.append(cell | {"outputs": [], "execution_count": None})
        elif text := _PAGE_LINK.sub(r"\1", _ANSWER.sub("", "".join(cell["source"]))):
            cells.append(cell | {"source": text.splitlines(keepends=True)})
    copy = lesson | {"cells": cells}
    return copy | {"metadata": lesson["metadata"] | {STAMP: fingerprint(copy)}}


def is_untouched(path: Path) -> bool:
    """Say whether a file is exactly a handout that was written here."""
    try:
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"][STAMP] == fingerprint(notebook))
    except (ValueError, KeyError, TypeError):
        return False


def write_handouts(lessons: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in sorted(lessons.glob("*.ipynb")):
        target = folder / lesson.name
        if target.exists() and not is_untouched(target):
            print(f"kept   {target}: it has been edited. Move it to get a new one.")
            continue
        notebook = handout(json.loads(lesson.read_bytes()))
        target.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
        print(f"wrote  {target}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the notebooks")
    write_handouts(LESSONS, parser.parse_args().folder)
