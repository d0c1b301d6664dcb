"""The lessons, as the tests read them."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"
PHONE, DESKTOP = 375, 1280
LESSONS = {
    path.stem: nbformat.read(path, as_version=4).cells
    for path in sorted(BOOK.glob("*.ipynb"))
}
PAGES = [*LESSONS, *sorted(path.stem for path in BOOK.glob("*.md"))]


def tagged(cells, tag):
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]
