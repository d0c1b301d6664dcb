"""`make claims` must notice a conclusion that holds for only some seeds."""

import importlib.util

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import imbalance_lab as lab
from tests.course.lessons import BOOK

spec = importlib.util.spec_from_file_location("claims", BOOK / "_ext" / "claims.py")
claims = importlib.util.module_from_spec(spec)
spec.loader.exec_module(claims)


@pytest.fixture
def problems(tmp_path):
    def of(claim, opening="SEED = 0"):
        cells = [
            new_code_cell(f"import imbalance_lab as lab\n{opening}\nf1 = SEED / 10"),
            new_code_cell(claim, metadata={"tags": ["claim"]}),
        ]
        nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
        runs = [claims.run(tmp_path / "lesson.ipynb", seed) for seed in claims.SEEDS]
        return claims.problems(runs)

    return of


@pytest.mark.parametrize(
    "claim",
    [
        "assert f1 < 1",
        'lab.assert_quoted("0.0", f1)',
        'lab.assert_across_seeds("0.00 to 0.40", f1)',
        'lab.assert_across_seeds("-40% to 0%", -f1)',
        'lab.assert_across_seeds("2 of 5", f1 > 0.25)',
    ],
)
def test_a_true_claim_holds(problems, claim):
    assert problems(claim) == []


@pytest.mark.parametrize(
    ("claim", "problem"),
    [
        ("assert f1 < 0.35", "seed 4, cell 1: assert f1 < 0.35"),
        ('lab.assert_quoted("0.1", f1)', "the code gives 0.0"),
        ('lab.assert_across_seeds("0.0 to 0.3", f1)', "the seeds 0.0 to 0.4"),
        ('lab.assert_across_seeds("0.0 to 0.9", f1)', "the seeds 0.0 to 0.4"),
        ('lab.assert_across_seeds("3 of 5", f1 > 0.25)', "the seeds 2 of 5"),
    ],
)
def test_a_false_claim_is_reported(problems, claim, problem):
    [found] = problems(claim)
    assert problem in found


def test_a_failure_does_not_hide_the_next(problems):
    assert len(problems("assert SEED != 1\nassert SEED != 1, 'again'")) == 2


def test_a_lesson_whose_seed_cannot_be_changed_is_refused(problems):
    with pytest.raises(ValueError, match="one line `SEED = 0`"):
        problems("assert f1 < 1", opening="SEED = int()")


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.31 to 0.36", 0.366), ("10% to 1,000%", 0.05), ("0 of 5", True)],
)
def test_one_run_can_contradict_a_claim_about_all(text, value):
    with pytest.raises(AssertionError, match=f"says {text} across seeds"):
        lab.assert_across_seeds(text, value)
