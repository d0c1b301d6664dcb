"""Turn a cell as someone typed it into a number, a word or a gap."""

import math
import re
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from unicodedata import normalize

import pandas as pd

_GAPS = {"", "?", "n/a", "na", "nan", "null", "<na>", "\\n"}
_SPREADSHEET_ERRORS = {
    "#n/a",
    "#div/0!",
    "#value!",
    "#num!",
    "#ref!",
    "#name?",
    "#null!",
}
# These can be real categories, so they are gaps only among numbers.
_GAPS_AMONG_NUMBERS = {"none", "-", "--", "–", "—", "."}

_SIGNS = re.compile(
    r"[A-Z]{0,2}\$|[€£¥₹₩₽%]|^(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|INR|Rs\.?|kr\.?)"
)
_ACCOUNTANTS_MINUS = re.compile(r"^(?:\((.+)\)|(.+)-)$")
_WITH_UNIT = re.compile(r"([-+]?[\d.,]*\d)( [^\W\d].{0,19}|[^\W\d]\D{0,9}| ?°\w?)")
_DOTTED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_EXACT_DIGITS = 15
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")


def tidy(text: object) -> str:
    """Trim and squeeze the spaces, and drop characters that do not print."""
    squeezed = " ".join(str(text).split())
    return (
        squeezed
        if squeezed.isprintable()
        else "".join(filter(str.isprintable, squeezed))
    )


def as_word(value: object) -> str:
    """Write any cell as text; a whole number has no decimal point."""
    return f"{value:.15g}" if isinstance(value, float) else tidy(value)


def key(value: object) -> str:
    """Return what two spellings of one name or label have in common."""
    return as_word(value).casefold()


class CellReader:
    """One file's way of writing numbers and gaps."""

    def __init__(
        self, decimal: str | None, thousands: str | None, missing: Iterable[str]
    ) -> None:
        self.is_told = bool(decimal or thousands)
        decimal = decimal or ("," if thousands == "." else ".")
        if decimal not in (".", ",") or decimal == thousands:
            raise ValueError(
                f'--decimal must be "." or ",", and not --thousands; got {decimal!r}.'
            )
        self.decimal, self.thousands = decimal, thousands or ""
        self.gaps = _GAPS | _SPREADSHEET_ERRORS | set(map(key, missing))
        point, group = re.escape(decimal), re.escape(self.thousands)
        whole = (
            rf"\d{{1,3}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d*"
            if thousands
            else r"\d*"
        )
        # Most cells are like 12.5, and need no tidying.
        self.is_plain = _PLAIN.fullmatch if decimal == "." else lambda _: False
        self.number = re.compile(
            rf"[-+]?(?=(?:{point})?\d)(?:{whole})(?:{point}\d*)?(?:[eE][-+]?[0-3]?\d{{1,2}})?"
        )

    def cell(self, value: Any) -> float | str:
        if isinstance(value, int | float) and not isinstance(value, bool):
            if isinstance(value, int) and abs(value) >= 10**_EXACT_DIGITS:
                return str(value)
            return math.nan if key(value) in self.gaps else value
        if isinstance(value, str) and self.is_plain(value) and value not in self.gaps:
            return float(value)
        if isinstance(value, timedelta):
            return value.total_seconds()
        text = tidy(value)
        if text.casefold() in self.gaps:
            return math.nan
        if len(text) > _EXACT_DIGITS and text.isdigit():
            return text  # an identifier, which a float would round
        digits = text
        if not self.number.fullmatch(digits):
            digits = _SIGNS.sub("", normalize("NFKC", text)).strip().replace("−", "-")
            digits = _ACCOUNTANTS_MINUS.sub(r"-\1\2", digits)
            if not self.number.fullmatch(digits):
                return text
        number = float(digits.replace(self.thousands, "").replace(self.decimal, "."))
        return number if math.isfinite(number) else text

    def column(self, cells: pd.Series) -> pd.Series:
        """Return floats if every cell is a number or a gap, and otherwise a mixture."""
        codes, distinct = pd.factorize(cells.to_numpy(object))
        values = [self.cell(value) for value in distinct]
        words = {value for value in values if isinstance(value, str)}
        if words and set(map(key, words)) <= _GAPS_AMONG_NUMBERS:
            if sum(isinstance(v, float | int) and v == v for v in values) > 1:
                values = [math.nan if v in words else v for v in values]
        elif words:
            values = self._without_unit(values, words)
        if not self.is_told and _might_be_thousands(distinct):
            values = [
                tidy(t) if "." in t else v
                for t, v in zip(distinct, values, strict=True)
            ]
        read = pd.Series([*values, math.nan]).take(codes).set_axis(cells.index)
        return read.infer_objects()

    def _without_unit(self, values: list[Any], words: set[str]) -> list[Any]:
        """Read "12 kg" as 12, if every word in the column is a number of one unit."""
        found = {word: match for word in words if (match := _WITH_UNIT.fullmatch(word))}
        units = {key(match[2]).removesuffix("s") for match in found.values()}
        if len(found) < max(len(words), 2) or len(units) > 1:
            return values
        return [self.cell(found[v][1]) if v in found else v for v in values]


def _might_be_thousands(distinct: Any) -> bool:
    """Say whether 1.250 stands among whole numbers, and so may mean 1250."""
    dotted = plain = 0
    for text in distinct:
        if not isinstance(text, str):
            return False
        if "." not in text:
            plain += text.strip().lstrip("-").isdigit() and text.strip() != "0"
        elif _DOTTED_THOUSANDS.fullmatch(text.strip()):
            dotted += 1
        else:
            return False
    return dotted > 0 and plain > 0
