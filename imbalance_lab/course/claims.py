"""Tie a number in a lesson's prose to the code that produced it."""

from typing import SupportsFloat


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
    decimals = len(text.removesuffix("%").partition(".")[2])
    separator = "," if "," in text else ""
    kind = "%" if text.endswith("%") else "f"
    written = f"{float(value):z{separator}.{decimals}{kind}}"
    if written != text:
        raise AssertionError(f"The text says {text}, but the code gives {written}.")
