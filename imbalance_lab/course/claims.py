"""Tie a number in a lesson's prose to the code that produced it."""

from collections.abc import Sequence
from typing import SupportsFloat


def _written(value: SupportsFloat, like: str) -> str:
    decimals = len(like.removesuffix("%").partition(".")[2])
    separator = "," if "," in like else ""
    kind = "%" if like.endswith("%") else "f"
    return f"{float(value):z{separator}.{decimals}{kind}}"


def _number(text: str) -> float:
    return float(text.removesuffix("%").replace(",", ""))


def assert_quoted(text: str, value: SupportsFloat) -> None:
    """Raise ``AssertionError`` unless `value` rounds to `text` as it is written.

    Examples
    --------
    >>> lab.assert_quoted("4.4%", 173 / 3961)
    >>> lab.assert_quoted("3,961", 3961)
    >>> lab.assert_quoted("0.36", 0.349)
    Traceback (most recent call last):
    AssertionError: The text says 0.36, but the code gives 0.35.
    """
    if (written := _written(value, text)) != text:
        raise AssertionError(f"The text says {text}, but the code gives {written}.")


def across_seeds(text: str, values: Sequence[SupportsFloat]) -> str:
    """Sum up the values of several runs, in the form that `text` has."""
    if " of " in text:
        return f"{sum(map(bool, values))} of {len(values)}"
    low, high = text.split(" to ")
    numbers = list(map(float, values))
    return f"{_written(min(numbers), low)} to {_written(max(numbers), high)}"


def assert_across_seeds(text: str, value: SupportsFloat) -> None:
    """Raise ``AssertionError`` if this run contradicts what `text` says of all seeds.

    `text` is the range of a number, or how often a condition holds. One run can only
    be consistent with it; ``make claims`` runs every seed, and needs an exact match.

    Examples
    --------
    >>> lab.assert_across_seeds("0.31 to 0.36", 0.327)
    >>> lab.assert_across_seeds("3 of 5", False)
    >>> lab.assert_across_seeds("5 of 5", False)
    Traceback (most recent call last):
    AssertionError: The text says 5 of 5 across seeds, but this run gives False.
    """
    if " of " in text:
        times, runs = map(int, text.split(" of "))
        found, fits = str(bool(value)), times > 0 if value else times < runs
    else:
        low, high = text.split(" to ")
        found = _written(value, low)
        fits = _number(low) <= _number(found) <= _number(high)
    if not fits:
        raise AssertionError(
            f"The text says {text} across seeds, but this run gives {found}."
        )
