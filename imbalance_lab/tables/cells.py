"""Turn a cell as someone typed it into a number, a word or a gap."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
DOTTED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_EXACT_DIGITS = 15
_PLAIN_WITH = {
    point: re.compile(rf"-?[0-9]{{1,{_EXACT_DIGITS}}}(?:[{point}][0-9]+)?")
    for point in ".,"
}
_PLAIN = _PLAIN_WITH["."]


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


def _may_have_unit(word: str) -> bool:
    """Rule out most dates, names and identifiers faster than reading them would."""
    return bool(
        not word.isascii() or _SIGNS.search(word) or _WITH_UNIT.fullmatch(word.strip())
    )


def _is_float(word: str) -> bool:
    try:
        return not math.isnan(float(word))
    except ValueError:
        return False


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
        self.has_number_gaps = any(map(_is_float, self.gaps))
        self.number = re.compile(
            rf"[-+]?(?=(?:{point})?\d)(?:{whole})(?:{point}\d*)?(?:[eE][-+]?[0-3]?\d{{1,2}})?"
        )

    def cell(self, value: Any) -> float | str:
        if isinstance(value, int | float) and not isinstance(value, bool):
            if isinstance(value, int) and abs(value) >= 10**_EXACT_DIGITS:
                return str(value)
            return math.nan if key(value) in self.gaps else value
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
            if text.endswith((")", "-")):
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
        if self._is_read_already(cells):
            return cells.astype(np.float64), ""
        codes, distinct = pd.factorize(cells.to_numpy(object))
        values, unit = self._values(distinct), ""
        if pd.api.types.infer_dtype(values, skipna=False) != "floating":
            values, unit = self._settle_words(distinct, values.tolist())
        if not self.is_told and _might_be_thousands(distinct):
            values = [
                tidy(t) if "." in t else v
                for t, v in zip(distinct, values, strict=True)
            ]
        # A gap has the code -1, which takes the last value.
        read = pd.Series(np.append(np.asarray(values, object), math.nan), dtype=object)
        return read.infer_objects().take(codes).set_axis(cells.index), unit

    def _is_read_already(self, cells: pd.Series) -> bool:
        """Say whether a column holds only numbers that `cell` would leave alone."""
        kind = cells.dtype.kind
        if self.has_number_gaps or kind not in "iuf":
            return False
        return kind == "f" or not (cells.astype(float).abs() >= 10**_EXACT_DIGITS).any()

    def _values(self, cells: NDArray[Any]) -> Any:
        """Apply `cell` to each. Most are like 12.5, and need none of its tidying."""
        is_plain = np.zeros(len(cells), dtype=bool)
        if pd.api.types.infer_dtype(cells) == "string":
            matches = map(_PLAIN_WITH[self.decimal].fullmatch, cells)
            is_plain = np.fromiter(map(bool, matches), bool, len(cells))
            if self.has_number_gaps or self.decimal == ",":
                is_plain &= [cell not in self.gaps for cell in cells]
        plain: Iterable[str] = cells[is_plain]
        if self.decimal == ",":
            plain = (cell.replace(",", ".") for cell in plain)
        values = np.empty(len(cells), dtype=object)
        values[is_plain] = np.fromiter(map(float, plain), object)
        values[~is_plain] = np.fromiter(map(self.cell, cells[~is_plain]), object)
        return values

    def _settle_words(self, cells: Any, values: list[Any]) -> tuple[list[Any], str]:
        """Read words as quantities, gaps or codes, as the rest of the column allows."""
        values, unit = self._without_unit(values)
        words = {value for value in values if isinstance(value, str)}
        if (
            all(key(word) in GAPS_AMONG_NUMBERS for word in words)
            and len(values) - len(words) - sum(v != v for v in values) > 1
        ):
            return [math.nan if v in words else v for v in values], unit
        return _codes_apart(cells, values) if words else values, unit

    def _without_unit(self, values: list[Any]) -> tuple[list[Any], str]:
        """Read "12 kg" as 12, if the whole column is in that one unit."""
        words = [v for v in values if isinstance(v, str)]
        found = {
            w: q
            for w in filter(_may_have_unit, words)
            if any(map(str.isdigit, w)) and (q := self.quantity(w)) and q.unit
        }
        if len(units := {quantity.unit for quantity in found.values()}) != 1:
            return values, ""
        [unit] = units
        has_strays = any(
            key(w) not in GAPS_AMONG_NUMBERS for w in words if w not in found
        )
        # Zero is the same in any unit, and a sum of money often goes without its sign.
        has_bare = any(not isinstance(v, str) and abs(v) > 0 for v in values)
        is_code = len(found) == 1 and _CODE.fullmatch(next(iter(found)))
        if not is_currency(unit) and (
            has_bare or is_code or (has_strays and unit != "%")
        ):
            return values, ""
        return [found[v].number if v in found else v for v in values], unit


def _is_number(value: Any) -> bool:
    return not isinstance(value, str) and not math.isnan(value)


def _codes_apart(cells: Any, values: list[Any]) -> list[Any]:
    """Among words, 250.1 and 250.10 are two codes and not one number."""
    texts = {n: tidy(cells[n]) for n, v in enumerate(values) if _is_number(v)}
    spellings = Counter({text: values[n] for n, text in texts.items()}.values())
    apart = list(values)
    for place, text in texts.items():
        value = values[place]
        if spellings[value] > 1 and _PLAIN.fullmatch(text) and text != as_word(value):
            apart[place] = text
    return apart


def _might_be_thousands(distinct: Any) -> bool:
    """Say whether 1.250 stands among whole numbers, and so may mean 1250."""
    has_dotted = False
    for text in distinct:
        if not isinstance(text, str):
            return False
        if "." in text:
            if not DOTTED_THOUSANDS.fullmatch(text.strip()):
                return False
            has_dotted = True
    return has_dotted and any(
        text.lstrip("-").isdigit() and text != "0" for text in map(str.strip, distinct)
    )
