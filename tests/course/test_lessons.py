"""What nbval cannot see: each lesson's shape, and the claims behind its prose."""

import json
import re

import pytest

import imbalance_lab as lab
from imbalance_lab.explorers.parts import MIME
from tests.course.lessons import BOOK, LESSONS, code, tagged


@pytest.fixture(params=LESSONS)
def cells(request):
    return LESSONS[request.param]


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
            shown = output.get("data", {}).get("text/plain", "")
            assert not re.match(r"\[?(Text\(|<Axes|<matplotlib)", shown), "end with ;"
            assert not re.search(r"\de[-+]\d", shown), "round the table"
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
    claims = tagged(cells, "claim")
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
        re.findall(
            number, re.sub(r"(?s)```.*?```|`.*?`|95%( confidence)? interval", "", prose)
        )
    )
    source = "\n".join(cell.source for cell in code(cells))
    assert quoted - set(re.findall(number, source)) <= {"0.5"}  # the default cut


INFORMAL = re.compile(
    r"\b(cuts?(?!-)|blend\w*|levell\w+|luck\w*|(?<!np.)floors?|mend(ed|s)?|Elkan's)\b",
    re.I,
)


def test_lessons_use_the_words_of_the_field(cells):
    shown = [cell.source for cell in cells if cell.cell_type == "markdown"]
    shown += [json.dumps(cell.metadata) for cell in cells]
    source = "\n".join(cell.source for cell in code(cells))
    shown += re.findall(r'"[^"\n]* [^"\n]*"|# .*', source)
    assert not INFORMAL.findall("\n".join(shown))


@pytest.mark.parametrize("page", ["index", "instructors", "mistakes", "glossary"])
def test_course_pages_use_the_words_of_the_field(page):
    assert not INFORMAL.findall((BOOK / f"{page}.md").read_text(encoding="utf-8"))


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


def test_three_exercises_with_folded_solutions(cells):
    solutions = tagged(cells, "solution")
    assert len(tagged(cells, "exercise")) == len(solutions) >= 3
    for cell in solutions:
        assert "hide-cell" in cell.metadata["tags"]
        assert cell.metadata["jupyter"]["source_hidden"]
        # JupyterLab shows a folded cell's first line.
        assert cell.source.startswith("# Solution\n")
        assert "Right." in json.dumps(cell.outputs[0])


def test_every_section_opens_a_slide_and_claims_stay_off_them(cells):
    def kind(cell):
        return cell.metadata.get("slideshow", {}).get("slide_type")

    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    assert {kind(cell) for cell in prose if cell.source.startswith("#")} == {"slide"}
    assert {kind(cell) for cell in tagged(cells, "claim")} == {"skip"}


def test_every_explorer_is_used_small_and_comes_with_a_question():
    used = set()
    for cells in LESSONS.values():
        for place, cell in enumerate(cells):
            if any(
                MIME in output.get("data", {}) for output in cell.get("outputs", [])
            ):
                used.add(re.search(r"explore_\w+", cell.source)[0])
                stored = json.dumps([[[cell.outputs]]], indent=1)  # as deep as on disk
                assert len(stored) <= 150_000
                assert any("**Try it.**" in c.source for c in cells[place - 2 : place])
    assert used == {name for name in lab.__all__ if name.startswith("explore_")}


def test_the_instructor_has_notes_on_every_lesson():
    sections = (BOOK / "instructors.md").read_text(encoding="utf-8").split("\n### ")[1:]
    for name, notes in zip(LESSONS, sections, strict=True):
        assert f"({name}.ipynb)" in notes
        assert notes.count("Model answer") == 2
