"""Decide what a column is: numbers, categories, or something to leave out."""

import re
from difflib import get_close_matches
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ..validation.features import MOST_CATEGORIES
from .cells import as_word, key

NUMBER, CATEGORY = "number", "category"
IDENTIFIER, CONSTANT, FREE_TEXT, DATE = "identifier", "constant", "free text", "date"
TOO_VARIED = "too many categories"

_FEW = 20
_MANY = 50

_MONTHS = (
    "january february march april may june july "
    "august september october november december"
)
_MONTH = (
    "(?:sept|" + "|".join(f"{m}|{m[:3]}" for m in _MONTHS.split()) + r")\.?(?![a-z])"
)
_YEAR = r"(?:19|20)\d\d"
_SPELLINGS = [
    rf"{_YEAR}([-/._]) ?\d\d?\1 ?\d\d?(?![\d.])",
    rf"\d\d?([-/.]) ?\d\d?\2 ?{_YEAR}",
    r"(?:\d\d?[-/]\d\d?[-/]|\d\d\.\d\d\.)\d\d(?![\d.])",
    rf"{_YEAR}(?:[-/]|[- ]?[mqw])\d\d?$",
    rf"(?:\d\d?[-/]|q\d[- ]){_YEAR}$",
    r"\d\d/\d\d$",
    rf"\d{{1,4}}(?:st|nd|rd|th)?[-/ ]?{_MONTH}",
    rf"{_MONTH}[-/, ]*\d",
    rf"\d\d?\.? [^\W\d]{{3,}}\.? {_YEAR}",  # a month in any language
    r"\d+[年月]\d",
    r"\d{8}t\d",
    r"\d\d?:[0-5]\d(?!\d)",
]
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{'|'.join(_SPELLINGS)})"
)
_DIGIT_DATES = {"%Y%m%d": 8, "%Y%m": 6, "%d%m%Y": 8, "%m%d%Y": 8}
_IDENTIFYING_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid)(?:$|[\W_]))|[a-z]I[dD]$"
    r"|(?i:^(?:patient|subject|customer|client|user|account|person|member)"
    r"[\W_]?(?:id|no|nbr|num|number|code|name)?\.?$)"
)
_SERIAL = re.compile(r"[a-z]+[-_# ]?\d+|[\da-f-]{16,}")
_NUMBER_LIKE = re.compile(r"[^\w]*\d[\d.,' ’]*(?:e[-+]?\d+)?[^\w]*(?: ?[^\W\d]{1,6})?")
_GROUPED_DIGITS = re.compile(
    r"\W*\d+(?:(?:[.,' ’]\d{3})+(?:[.,]\d+)?|[.,]\d+)(?: \D+|\W*)"
)


def place_of(rows: pd.Series) -> str:
    """Say where the first marked row is, as in "line 12"."""
    return f"{rows.index.name or 'row'} {rows.idxmax()}"


def find_column(table: pd.DataFrame, wanted: object, purpose: str) -> Any:
    """Match a column's name without regard to spaces or letter case."""
    names = {key(name): name for name in table}
    if key(wanted) in names:
        return names[key(wanted)]
    near = get_close_matches(key(wanted), names, n=1)
    raise ValueError(
        f"There is no {purpose} column {wanted!r}. "
        + (f"Did you mean {names[near[0]]!r}? " if near else "")
        + f"The columns are {list(table)[:40]}. If those are not its names, give "
        "their line with --header-line (0 for none)."
    )


def spellings(column: pd.Series) -> dict[str, Any]:
    """Map each value's key to the commonest way in which it is written."""
    return {key(v): v for v in column.value_counts(sort=True).index[::-1]}


def as_categories(column: pd.Series, known: dict[str, Any]) -> pd.Series:
    """Write each value as text, in its known spelling if it has one."""
    written = {v: as_word(known.get(key(v), v)) for v in column.dropna().unique()}
    return column.astype(object).map(written).astype("str").astype("category")


def as_numbers(column: pd.Series) -> pd.Series:
    """Return floats, or name the first cell that is not a number."""
    if column.dtype.kind == "M":
        return (column - pd.Timestamp(0, tz=column.dt.tz)).dt.total_seconds()
    is_word = (
        column.map(lambda v: isinstance(v, str)) if column.dtype.kind == "O" else None
    )
    if is_word is None or not is_word.any():
        return column.astype(np.float64)
    word = column[is_word.astype(bool)].iloc[0]
    if _GROUPED_DIGITS.fullmatch(word):
        marks = dict.fromkeys(re.findall(r"(?<=\d)\D(?=\d{3}(?!\d))", word))
        ways = [f'--thousands "{mark}"' for mark in marks]
        ways += [
            f'--decimal "{m}"' for m in re.findall(r"(?<=\d)[.,](?=\d+\D*$)", word)
        ]
        remedy = f"Say how numbers are written, with {' or '.join(ways)}"
    else:
        remedy = f"Mend the cell, or mark it as a gap with --missing {word!r}"
    raise ValueError(
        f"Column {column.name!r} looks like numbers, but {place_of(is_word)} holds "
        f"{word!r}. {remedy}; or name the column with --categorical or --drop."
    )


def _share(pattern: re.Pattern[str], words: list[str]) -> float:
    return float(np.mean([bool(pattern.match(word)) for word in words]))


def _are_dates(whole: pd.Series, name: object) -> bool:
    """Say whether whole numbers are dates: 20240131, or a spreadsheet's day count."""
    if whole.min() < 10_000:
        return False
    digits = whole.head(1000).map("{:.0f}".format)
    for spelling, length in _DIGIT_DATES.items():
        days = pd.to_datetime(
            digits.str.zfill(length), format=spelling, errors="coerce"
        )
        if days.dt.year.between(1900, 2099).all():
            return True
    return bool(re.search(r"(?:^|[\W_])(?:date|timestamp)(?:$|[\W_])", key(name)))


def _role_of_numbers(values: pd.Series, is_named_id: bool) -> str:
    distinct = values.drop_duplicates()
    if (distinct % 1 != 0).any():
        return NUMBER
    if not is_named_id and _are_dates(distinct, values.name):
        return DATE
    # A counter or an account number, not a measurement that happens not to repeat.
    is_counter = len(distinct) > 0.9 * len(values) and (
        distinct.max() - distinct.min() < 1.5 * len(distinct)
        or distinct.diff().value_counts(normalize=True).iloc[0] > 0.8
        or 10**9 < distinct.min() < distinct.max() < 10 * distinct.min()
    )
    return (
        IDENTIFIER if len(distinct) > _FEW and (is_named_id or is_counter) else NUMBER
    )


def _mostly_numbers(numbers: int, words: int) -> bool:
    return numbers >= max(words, 2) and words <= max(_FEW, (numbers + words) / 10)


def holds_numbers(column: pd.Series) -> list[Any] | None:
    """If a column of text is really numbers, return the words that stray into it."""
    values = pd.Series(column.dropna().unique())
    if column.dtype == "category" or len(values) <= _FEW:
        return None
    words = values[pd.to_numeric(values, errors="coerce").isna()].tolist()
    return words if _mostly_numbers(len(values) - len(words), len(words)) else None


def role_of(column: pd.Series) -> str:
    """Classify a column. `NUMBER` may be returned for one that has stray words."""
    values = column.dropna()
    if column.dtype.kind == "M":
        return DATE
    distinct = values.unique()
    is_named_id = bool(_IDENTIFYING_NAME.search(str(column.name)))
    others = [] if column.dtype.kind in "iuf" else distinct
    texts = [v for v in others if isinstance(v, bool) or not isinstance(v, Number)]
    numbers, words = len(distinct) - len(texts), list(dict.fromkeys(map(key, texts)))
    count = numbers + len(words)
    if words and _share(_DATE, words) > 0.5 and len(words) > numbers:
        return DATE
    if count <= 1:
        # A value that is there or not is a category, even if it is a number.
        return CATEGORY if count and column.hasnans else CONSTANT
    if not words:
        return _role_of_numbers(pd.to_numeric(values), is_named_id)
    if is_named_id and count > _FEW:
        return IDENTIFIER
    misread = [w for w in words if _NUMBER_LIKE.fullmatch(w) and not w.isdigit()]
    if count <= _FEW:  # "1st" and "2nd" are names, but "1,5" is not
        misread = [word for word in misread if _GROUPED_DIGITS.fullmatch(word)]
    strays = len(words) - len(misread)
    if _mostly_numbers(numbers + len(misread), strays):
        return NUMBER
    is_mostly_unique = count > _FEW and count > len(values) / 2
    if count > _FEW and np.mean([word.count(" ") for word in words]) >= 3:
        return FREE_TEXT if is_mostly_unique or count > _MANY else CATEGORY
    if is_mostly_unique or (count > _MANY and _share(_SERIAL, words) > 0.9):
        return IDENTIFIER
    return TOO_VARIED if count + column.hasnans > MOST_CATEGORIES else CATEGORY
