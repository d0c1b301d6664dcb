"""Decide what a column is: numbers, categories, or something to leave out."""

import re
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from .cells import as_word, key

NUMBER, CATEGORY = "number", "category"
IDENTIFIER, CONSTANT, FREE_TEXT, DATE = "identifier", "constant", "free text", "date"
TOO_VARIED = "too many categories"

MOST_CATEGORIES = 500
_FEW = 20
_MANY = 50

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:[a-z]{3,9},? )?(?:"  # a weekday
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}(?![\d.])"
    r"|(?:19|20)\d\d(?:[-/]\d\d?|[- ]?[qw]\d\d?)$|(?:\d\d?/|q\d[- ])(?:19|20)\d\d$"
    rf"|\d{{1,4}}(?:st|nd|rd|th)?[-/ ]?{_MONTH}(?:[-/, ]*\d|$)|{_MONTH}[-/, ]+\d"
    r"|\d{1,2}\.? [^\W\d]{3,}\.? (?:19|20)\d\d|\d{2,4}年|\d{8}t\d|\d\d?:\d\d)"
)
_IDENTIFYING_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid)(?:$|[\W_]))|[a-z]I[dD]$"
    r"|(?i:^(?:patient|subject|customer|client|user|account|person|member)"
    r"[\W_]?(?:id|no|nbr|num|number|code|name)?\.?$)"
)
_SERIAL = re.compile(r"[a-z]+[-_# ]?\d+|[\da-f-]{16,}")
_NUMBER_LIKE = re.compile(r"[^\w]*\d[\d.,' ’]*(?:e[-+]?\d+)?[^\w]*(?: ?[^\W\d]{1,6})?")
_PUNCTUATED = re.compile(r"\d[.,' ’]\d")


def place_of(rows: pd.Series) -> str:
    """Say where the first marked row is, as in "line 12"."""
    return f"{rows.index.name or 'row'} {rows.idxmax()}"


def spellings(column: pd.Series) -> dict[str, Any]:
    """Map each value's key to the commonest way in which it is written."""
    return {key(v): v for v in column.value_counts(sort=True).index[::-1]}


def as_categories(column: pd.Series, known: dict[str, Any]) -> pd.Series:
    """Write each value as text, in its known spelling if it has one."""
    written = {v: as_word(known.get(key(v), v)) for v in column.dropna().unique()}
    return column.astype(object).map(written).astype("str").astype("category")


def as_numbers(column: pd.Series) -> pd.Series:
    """Return floats, or name the first cell that is not a number."""
    is_word = (
        column.map(lambda v: isinstance(v, str)) if column.dtype.kind == "O" else None
    )
    if is_word is None or not is_word.any():
        return column.astype(np.float64)
    word = column[is_word.astype(bool)].iloc[0]
    remedy = (
        'Say how numbers are written, with --decimal "," or --thousands ","'
        if _PUNCTUATED.search(word) and _NUMBER_LIKE.fullmatch(word)
        else f"Mend the cell, or mark it as a gap with --missing {word!r}"
    )
    raise ValueError(
        f"Column {column.name!r} looks like numbers, but {place_of(is_word)} holds "
        f"{word!r}. {remedy}; or name the column with --categorical or --drop."
    )


def _share(pattern: re.Pattern[str], words: list[str]) -> float:
    return float(np.mean([bool(pattern.match(word)) for word in words]))


def _role_of_numbers(values: pd.Series, is_named_id: bool) -> str:
    distinct = values.drop_duplicates()
    if (distinct % 1 != 0).any():
        return NUMBER
    if distinct.between(19_000_101, 20_991_231).all():
        days = pd.to_datetime(
            distinct.astype(int).astype(str), format="%Y%m%d", errors="coerce"
        )
        if days.notna().all():
            return DATE
    is_named_date = re.search(
        r"(?:^|[\W_])(?:date|timestamp)(?:$|[\W_])", key(values.name)
    )
    if is_named_date and distinct.min() > 10_000:
        return DATE
    # A counter, as opposed to a measurement that happens not to repeat.
    is_counter = len(distinct) > 0.9 * len(values) and (
        distinct.max() - distinct.min() < 1.5 * len(distinct)
        or distinct.is_monotonic_increasing
        or distinct.min() > 10**9
    )
    return (
        IDENTIFIER if len(distinct) > _FEW and (is_named_id or is_counter) else NUMBER
    )


def role_of(column: pd.Series) -> str:
    """Classify a column. `NUMBER` may be returned for one that has stray words."""
    values = column.dropna()
    if column.dtype.kind in "mM":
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
        return _role_of_numbers(values.astype(np.float64), is_named_id)
    if is_named_id and count > _FEW:
        return IDENTIFIER
    misread = [w for w in words if _NUMBER_LIKE.fullmatch(w) and not w.isdigit()]
    if count <= _FEW:  # "1st" and "2nd" are names, but "1,5" is not
        misread = [word for word in misread if _PUNCTUATED.search(word)]
    strays = len(words) - len(misread)
    if numbers + len(misread) >= max(strays, 2) and strays <= max(_FEW, count / 10):
        return NUMBER
    is_mostly_unique = count > _FEW and count > len(values) / 2
    if count > _FEW and np.mean([word.count(" ") for word in words]) >= 3:
        return FREE_TEXT if is_mostly_unique or count > _MANY else CATEGORY
    if is_mostly_unique or (count > _MANY and _share(_SERIAL, words) > 0.9):
        return IDENTIFIER
    return TOO_VARIED if count + column.hasnans > MOST_CATEGORIES else CATEGORY
