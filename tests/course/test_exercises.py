"""Each check against its lesson's own starter and solution, and against slips."""

import ast
import re

import pytest

import imbalance_lab as lab
from imbalance_lab.course.exercises.checking import all_judges
from tests.course.lessons import LESSONS, code, tagged
from tests.course.wrong_answers import ALSO_RIGHT, WRONG


def name_in(cell):
    return re.search(r'lab\.check\("(\w+)"', cell.source)[1]


def by_name(tag):
    return {
        name_in(cell): (code(cells)[0].source, cell.source)
        for cells in LESSONS.values()
        for cell in tagged(cells, tag)
    }


STARTERS, SOLUTIONS = by_name("exercise"), by_name("solution")


def verdict(name, cells, old="", new=""):
    """Run the lesson's imports and the cell's first statement, which is the answer."""
    opening, source = cells[name]
    imports = [
        line
        for line in ast.parse(opening).body
        if isinstance(line, ast.Import | ast.ImportFrom)
    ]
    answer = ast.get_source_segment(source, ast.parse(source).body[0])
    assert old in answer
    names = {"SEED": 0}
    exec("\n".join([*map(ast.unparse, imports), answer.replace(old, new)]), names)
    return lab.check(name, names[name])


def test_every_check_has_a_starter_a_solution_and_a_wrong_answer():
    assert set(all_judges()) == set(STARTERS) == {name for name, *_ in WRONG}
    solved = [
        name_in(c) for cells in LESSONS.values() for c in tagged(cells, "solution")
    ]
    assert solved == list(STARTERS)


@pytest.mark.parametrize("name", STARTERS)
def test_the_solution_passes_and_the_starter_is_recognised(name):
    assert verdict(name, SOLUTIONS)
    untouched = verdict(name, STARTERS)
    assert untouched.status == "untouched"
    assert not untouched


@pytest.mark.parametrize(("name", "old", "new", "hint"), WRONG)
def test_a_slip_earns_its_hint(name, old, new, hint):
    feedback = verdict(name, SOLUTIONS, old, new)
    assert feedback.status == "wrong"
    assert hint in feedback.message


@pytest.mark.parametrize(("name", "old", "new"), ALSO_RIGHT)
def test_another_right_answer_passes(name, old, new):
    assert verdict(name, SOLUTIONS, old, new)


@pytest.mark.parametrize("name", STARTERS)
@pytest.mark.parametrize("result", [None, "text", 0.123, [], {}, (1, 2), [[None]] * 4])
def test_nonsense_gets_feedback_and_never_an_exception(name, result):
    assert lab.check(name, lambda *_: result).status == "wrong"
    assert lab.check(name, result).status == "wrong"


def test_an_error_in_the_answer_is_reported():
    assert "ZeroDivisionError" in lab.check("blend", lambda *_: 1 / 0).message


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'blend'"):
        lab.check("blends", print)
