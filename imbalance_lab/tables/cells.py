"""Turn a cell as someone typed it into a number, a word or a gap."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple
from unicodedata import normalize

import pandas as pd

from ..validation.wording import option

_GAPS = {"", "?", "n/a", "na", "nan", "null", "<na>", "<null>", "\\n"}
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
GAPS_AMONG_NUMBERS = {"none", "-", "--", "–", "—", "."}

_SIGNS = re.compile(
    r"[A-Z]{0,2}\$|[€£¥₹₩₽%]|^(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|INR|Rs\.?|kr\.?)"
)
_ACCOUNTANTS_MINUS = re.compile(r"^(?:\((.+)\)|(.+)-)$")
_WITH_UNIT = re.compile(r"([-+]?[\d.,]*\d)( [^\W\d].{0,19}|[^\W\d]\D{0,9}| ?°\w?)")
_CODE = re.compile(r"\d+[^\W\d]+")
_DOTTED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_EXACT_DIGITS = 15
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")


def tidy(text: object) -> str:
    """Trim and squeeze the spaces, drop what does not print, and compose accents."""
    squeezed = normalize("NFC", " ".join(str(text).split()))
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


def is_gap(cell: object) -> bool:
    return key(cell) in _GAPS | _SPREADSHEET_ERRORS | GAPS_AMONG_NUMBERS


class Quantity(NamedTuple):
    number: float
    unit: str


def is_currency(unit: str) -> bool:
    return unit != "%" and bool(_SIGNS.fullmatch(unit))


def is_mixed_case(word: str) -> bool:
    return word not in (word.lower(), word.upper())


def _unit(word: str) -> str:
    """Spell a unit in one way. Short ones keep a telling case: mW is not MW."""
    word = word.strip()
    if len(word) == 1 or (is_mixed_case(word) and (len(word) == 2 or "ps" in word)):
        return word
    return key(word).removesuffix("s") if len(word) > 2 else key(word)


class CellReader:
    """One file's way of writing numbers and gaps."""

    def __init__(
        self, decimal: str | None, thousands: str | None, missing: Iterable[str]
    ) -> None:
        self.is_told = bool(decimal or thousands)
        decimal = decimal or ("," if thousands == "." else ".")
        if decimal not in (".", ",") or decimal == thousands:
            raise ValueError(
                f'{option("decimal")} must be "." or ",", and differ from '
                f"{option('thousands')}; got {decimal!r}."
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
        number = self._number(text)
        return text if number is None else number

    def _number(self, text: str) -> float | None:
        if not self.number.fullmatch(text):
            text = normalize("NFKC", text).strip().replace("−", "-")
            text = _ACCOUNTANTS_MINUS.sub(r"-\1\2", text)
            if not self.number.fullmatch(text):
                return None
        number = float(text.replace(self.thousands, "").replace(self.decimal, "."))
        return number if math.isfinite(number) else None

    def quantity(self, word: str) -> Quantity | None:
        """Read "$12", "5%" or "12 kg" as a number and its unit."""
        word = normalize("NFKC", word)
        units, digits = _SIGNS.findall(word), _SIGNS.sub("", word).strip()
        if self._number(digits) is None and (match := _WITH_UNIT.fullmatch(digits)):
            units, digits = [*units, _unit(match[2])], match[1]
        number = self._number(digits)
        return None if number is None else Quantity(number, " ".join(units))

    def column(self, cells: pd.Series) -> tuple[pd.Series, str]:
        """Return floats if all cells allow, and otherwise a mixture; and the unit."""
        codes, distinct = pd.factorize(cells.to_numpy(object))
        values, unit = self._without_unit([self.cell(value) for value in distinct])
        words = {value for value in values if isinstance(value, str)}
        if (
            set(map(key, words)) <= GAPS_AMONG_NUMBERS
            and len(values) - len(words) - sum(v != v for v in values) > 1
        ):
            values = (
                [math.nan if v in words else v for v in values] if words else values
            )
        if any(isinstance(value, str) for value in values):
            values = _codes_apart(distinct, values)
        if not self.is_told and _might_be_thousands(distinct):
            values = [
                tidy(t) if "." in t else v
                for t, v in zip(distinct, values, strict=True)
            ]
        read = pd.Series([*values, math.nan]).take(codes).set_axis(cells.index)
        return read.infer_objects(), unit

    def _without_unit(self, values: list[Any]) -> tuple[list[Any], str]:
        """Read "12 kg" as 12, if the whole column is in that one unit."""
        words = {v for v in values if isinstance(v, str)}
        found = {
            w: q
            for w in words
            if any(map(str.isdigit, w)) and (q := self.quantity(w)) and q.unit
        }
        if len(units := {quantity.unit for quantity in found.values()}) != 1:
            return values, ""
        [unit] = units
        has_strays = any(key(w) not in GAPS_AMONG_NUMBERS for w in words - set(found))
        # Zero is the same in any unit, and a sum of money often goes without its sign.
        has_bare = any(not isinstance(v, str) and abs(v) > 0 for v in values)
        is_code = len(found) == 1 and _CODE.fullmatch(next(iter(found)))
        if not is_currency(unit) and (
            has_bare or is_code or (has_strays and unit != "%")
        ):
            return values, ""
        return [found[v].number if v in found else v for v in values], unit


def _codes_apart(cells: Any, values: list[Any]) -> list[Any]:
    """Among words, 250.1 and 250.10 are two codes and not one number."""
    spellings = Counter(
        values[n] for n in {tidy(c): n for n, c in enumerate(cells)}.values()
    )
    return [
        tidy(cell)
        if spellings[value] > 1
        and _PLAIN.fullmatch(tidy(cell))
        and tidy(cell) != as_word(value)
        else value
        for cell, value in zip(cells, values, strict=True)
    ]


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
