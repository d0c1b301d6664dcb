"""What nbval cannot see: each lesson's shape, and the claims behind its prose."""

import re
from pathlib import Path

import nbformat
import pytest

import imbalance_lab as lab

BOOK = Path(__file__).parents[2] / "book"


@pytest.fixture(params=sorted(BOOK.glob("*.ipynb")), ids=lambda path: path.stem)
def cells(request):
    return nbformat.read(request.param, as_version=4).cells


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def test_outputs_come_from_one_clean_run(cells):
    # nbval passes a cell that has no execution count without comparing it.
    assert [cell.execution_count for cell in code(cells)] == list(
        range(1, len(code(cells)) + 1)
    )
    for cell in code(cells):
        assert "execution" not in cell.metadata
        assert not [tag for tag in cell.metadata.get("tags", []) if "nbval" in tag]
        assert "NBVAL" not in cell.source
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert output.get("data") != {}, (
                "a progress bar left a trace: run make refresh"
            )


def test_three_to_five_figures_each_with_alt_text(cells):
    drawn = [
        c for c in code(cells) for o in c.outputs if "image/png" in o.get("data", {})
    ]
    assert 3 <= len(drawn) <= 5
    assert all(len(cell.metadata["mystnb"]["image"]["alt"]) > 30 for cell in drawn)


def test_claims_are_silent_collapsed_and_off_the_site(cells):
    claims = [cell for cell in cells if "claim" in cell.metadata.get("tags", [])]
    assert len(claims) >= 3
    for cell in claims:
        assert "remove-cell" in cell.metadata["tags"]
        assert cell.metadata["jupyter"]["source_hidden"]
        assert not cell.outputs


def test_every_decimal_and_percentage_in_the_prose_is_in_the_code(cells):
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    # The questions make up numbers of their own.
    prose = re.sub(r"## Check your understanding.*?(?=\n## )", "", prose, flags=re.S)
    number = r"\d+(?:[.,]\d+)+%?|\d+%"
    quoted = set(
        re.findall(number, re.sub(r"`.*?`|95%( confidence)? interval", "", prose))
    )
    source = "\n".join(cell.source for cell in code(cells))
    assert quoted - set(re.findall(number, source)) <= {"0.5"}  # the default cut


def test_anatomy(cells):
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for part in (
        "After this chapter",
        "## How it goes wrong",
        "## What to take away",
        "## Sources",
    ):
        assert part in prose
    assert prose.count("<summary>Answer") >= 3
    assert "```{" not in prose, "JupyterLab shows MyST directives as source text"


def test_every_public_name_is_in_the_reference():
    documented = re.findall(
        r"^\.\. (?:auto\w+|data):: (\w+)",
        (BOOK / "api.md").read_text(encoding="utf-8"),
        re.M,
    )
    assert sorted(documented) == sorted(lab.__all__)
