"""Decide what a column is: numbers, categories, or something to leave out."""

import re
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ..validation.features import MOST_CATEGORIES
from .cells import key
from .columns import GROUPED_DIGITS, PLAIN_READER
from .spelling import Spelling

NUMBER, CATEGORY, GROUP = "number", "category", "group"
IDENTIFIER, CONSTANT, FREE_TEXT, DATE = "identifier", "constant", "free text", "date"
TOO_VARIED, SAVED_INDEX, TIME = "too many categories", "saved index", "time"
WEIGHT = "weight"

_FEW = 20
_MANY = 50
_MOST_WORDS = 20_000  # of more distinct words than this, a sample is judged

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
    r"(?i:(?:^|[\W_])(?:id|uuid|guid)[\W_\d]*$|^id[\W_][^\W_]+$)|[a-z]I[dD]$"
    r"|(?i:^(?:patient|subject|customer|client|user|account|person|member)"
    r"[\W_]?(?:id|no|nbr|num|number|code|name)?\.?$)"
)
_SERIAL = re.compile(r"[a-z]+[-_# ]?\d+|[\da-f-]{16,}")
_NUMBER_LIKE = re.compile(r"[^\w]*\d[\d.,' ’]*(?:e[-+]?\d+)?[^\w]*(?: ?[^\W\d]{1,6})?")
_NUMBERING_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:number|no|nr|num|nbr|code|key|ref|index)\.?$|^unnamed: \d+$)"
    r"|[a-z](?:Number|No)$|[号號#]$"
)
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_DATING_NAME = re.compile(r"(?:^|[\W_])(?<!to[\W_])(?:date|timestamp)(?:$|[\W_])")
# From about 1955 to 2050 as a spreadsheet's days; from 2000 to 2040 as Unix time.
_DAY_COUNTS = (20_000, 55_000)
_UNIX_TIMES = [(9.4e8 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9)]


def is_named_like_id(name: object) -> bool:
    return bool(_IDENTIFYING_NAME.search(str(name)))


def _share(pattern: re.Pattern[str], words: list[str]) -> float:
    return float(np.mean([bool(pattern.match(word)) for word in words]))


def digit_dates(whole: pd.Series) -> pd.Series | None:
    """Read numbers such as 20240131 or 31012024 as dates, if all of them are."""
    digits = whole.map("{:.0f}".format)
    for spelling, length in _DIGIT_DATES.items():
        days = pd.to_datetime(
            digits.str.zfill(length), format=spelling, errors="coerce"
        )
        if days.dt.year.between(1900, 2099).all():
            return days
    return None


def date_columns(frame: pd.DataFrame) -> list[Any]:
    """Name the columns of dates: by type, or by how their text is spelt."""
    names = []
    for name, column in frame.items():
        is_text = column.dtype.kind == "O" and column.dtype != "category"
        values: Any = column.dropna().astype(str).unique()[:1000] if is_text else []
        # A few times of day are categories, but a few months will never come again.
        is_dated = len(values) > _MANY or all(re.search(_YEAR, v) for v in values)
        if column.dtype.kind == "M" or (
            len(values) and is_dated and _share(_DATE, list(map(key, values))) > 0.9
        ):
            names.append(name)
    return names


def _are_dates(whole: pd.Series, name: object) -> bool:
    """Say whether whole numbers are dates: 20240131, or a spreadsheet's day count."""
    if whole.min() < 10_000:
        return False
    if digit_dates(whole.head(1000)) is not None:
        return True
    low, high = whole.min(), whole.max()
    is_named = bool(_DATING_NAME.search(key(name)))
    if any(first < low and high < last for first, last in _UNIX_TIMES):
        return is_named or bool(high < 1.15 * low)  # amounts spread more widely
    return is_named and bool(_DAY_COUNTS[0] < low and high < _DAY_COUNTS[1])


def _numbers_the_rows(values: pd.Series, distinct: pd.Series) -> bool:
    """Tell a counter or an account number from a measurement that seldom repeats."""
    if len(distinct) <= 0.9 * len(values):
        return False
    if distinct.max() - distinct.min() < 1.5 * len(distinct):
        return True
    if distinct.diff().value_counts(normalize=True).iloc[0] > 0.8:
        return True
    # A measurement has about one tie for every two values that differ by 1.
    neighbours = np.count_nonzero(np.diff(np.sort(distinct)) == 1)
    if neighbours > 25 and len(values) - len(distinct) < neighbours / 20:
        return True
    # Otherwise scattered account numbers look just like amounts: only a name can tell.
    return bool(_NUMBERING_NAME.search(str(values.name)))


def _role_of_numbers(values: pd.Series, is_named_id: bool) -> str:
    if (values.head(_MANY) % 1 != 0).any():  # most measurements show at once
        return NUMBER
    distinct = values.drop_duplicates()
    if (distinct % 1 != 0).any():
        return NUMBER
    if not is_named_id and _are_dates(distinct, values.name):
        return DATE
    if len(distinct) > _FEW and (is_named_id or _numbers_the_rows(values, distinct)):
        return IDENTIFIER
    return NUMBER


def _is_amount(word: str, among_numbers: bool) -> bool:
    """Say whether a word is a number that could not be read, and not a code."""
    if GROUPED_DIGITS.fullmatch(word):
        return True
    if word.isdigit() or not (
        _NUMBER_LIKE.fullmatch(word) or PLAIN_READER.quantity(word)
    ):
        return False
    return among_numbers or not re.fullmatch(r"\d+[^\W\d]{2,}|\d+[^\W\dkmb]", word)


def _mostly_numbers(numbers: int, words: int) -> bool:
    return numbers >= max(words, 2) and words <= max(_FEW, (numbers + words) / 10)


def holds_numbers(column: pd.Series) -> list[Any] | None:
    """If a column of text is really numbers, return the words that stray into it."""
    values = pd.Series(column.dropna().unique())
    if column.dtype == "category" or len(values) <= _FEW:
        return None
    words = values[pd.to_numeric(values, errors="coerce").isna()].tolist()
    return words if _mostly_numbers(len(values) - len(words), len(words)) else None


def role_of(column: pd.Series, spelling: Spelling | None) -> str:
    """Classify a column. `NUMBER` may be returned for one that has stray words."""
    values = column.dropna()
    if _PANDAS_INDEX.fullmatch(str(column.name)):
        return SAVED_INDEX
    if column.dtype.kind == "M":
        return DATE
    if column.dtype.kind == "m":
        return NUMBER
    distinct = values.unique()
    is_named_id = is_named_like_id(column.name)
    others = [] if column.dtype.kind in "iuf" else distinct.tolist()
    is_declared = column.dtype == "category"
    texts = [
        v
        for v in others
        if is_declared or isinstance(v, str | bool) or not isinstance(v, Number)
    ]
    step = len(texts) // _MOST_WORDS + 1
    spelt = dict.fromkeys(map(spelling.written, texts[::step])) if spelling else {}
    numbers, words = len(distinct) - len(texts), list(map(key, spelt))
    count = numbers + step * len(words)
    if words and _share(_DATE, words) > 0.5 and step * len(words) > numbers:
        return DATE
    if count <= 1:
        # A value that is there or not is a category, even if it is a number.
        return CATEGORY if count and column.hasnans else CONSTANT
    if not words:
        return _role_of_numbers(pd.to_numeric(values), is_named_id)
    if is_named_id and count > _FEW:
        return IDENTIFIER
    # Among a few values, "1st" and "2nd" are names, but "1,5" is not.
    misread = step * sum(
        _is_amount(word, numbers > 0)
        if count > _FEW
        else bool(GROUPED_DIGITS.fullmatch(word))
        for word in words
    )
    if not is_declared and _mostly_numbers(
        numbers + misread, step * len(words) - misread
    ):
        return NUMBER
    is_mostly_unique = count > _FEW and count > len(values) / 2
    if count > _FEW and np.mean([word.count(" ") for word in words]) >= 3:
        return FREE_TEXT if is_mostly_unique or count > _MANY else CATEGORY
    if is_mostly_unique or (count > _MANY and _share(_SERIAL, words) > 0.9):
        return IDENTIFIER
    return TOO_VARIED if count + column.hasnans > MOST_CATEGORIES else CATEGORY
