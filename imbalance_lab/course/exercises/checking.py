"""`check`: run an exercise's judge on a student's answer, and say how it went."""

import pkgutil
import textwrap
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from .judging import JUDGES, Judge, Untouched, Wrong


@dataclass(frozen=True, repr=False)
class Feedback:
    """What `check` found. It prints as its message, and is true only if right.

    Attributes
    ----------
    status
        ``"right"``, ``"wrong"``, or ``"untouched"`` for the starter as it came.
    message
        What to tell the student.
    """

    status: Literal["right", "wrong", "untouched"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return textwrap.fill(self.message, 76, break_on_hyphens=False)


@cache
def all_judges() -> dict[str, Judge]:
    """Import every chapter's module, which registers its exercises."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return JUDGES


def check(name: str, answer: Any) -> Feedback:
    """Try an answer on inputs of the exercise's own, and give a hint if it is wrong.

    Only behaviour is judged, so any correct solution passes. A wrong or missing
    answer never raises, so a notebook always runs to its end.

    Parameters
    ----------
    name
        The exercise, as named in its cell.
    answer
        Your function, not the result of calling it; or, for SQL, the query's text.

    Examples
    --------
    >>> lab.check("break_even", lambda false_alarm, miss: ...).status
    'untouched'
    >>> lab.check("break_even", lambda false_alarm, miss: 0.5).status
    'wrong'
    """
    judges = all_judges()
    if name not in judges:
        near = get_close_matches(str(name), judges, n=1)
        guess = f" Did you mean {near[0]!r}?" if near else ""
        raise ValueError(f"There is no exercise named {name!r}.{guess}")
    try:
        judges[name](answer)
    except Untouched as note:
        return Feedback("untouched", str(note))
    except Wrong as hint:
        return Feedback("wrong", f"Not yet. {hint}")
    return Feedback("right", "Right. Well done!")
