"""Put rows in time order, and tell the time of an event from a table's other dates."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..validation.labels import as_vector
from .dataset import Ids
from .roles import digit_dates

_DAY_AND_MONTH = r"^(?:[^\W\d]+,? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d"
_HAS_YEAR = re.compile(r"\d{4}|\d+\D+\d+[^\d:]+\d+|[^\W\d]{3}\W*\d")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
_OF_SOMETHING_ELSE = re.compile(
    r"birth|(?<![a-z])(?:dob|born|bday|exp)(?![a-z])|expir|geburt|naissance|nacimiento"
    r"|nascimento|nascita|出生|生日|生年",
    re.IGNORECASE,
)
_TIMELIKE = re.compile(
    r"(?:^|[\W_])(?:t|ts|dt|(?:date)?time(?:stamp)?|date|year|month|week|day|hour"
    r"|minute|second|step|period|cycle|epoch|elapsed)s?(?:$|[\W_])|时间|時間|日期",
    re.IGNORECASE,
)
_MOST_GAPS = 0.05
_NO_DATE_YEAR = 2999  # databases write 9999-12-31 and the like for "none"
_LIFETIME = 30 * 365.25 * 86_400


def is_named_like_time(name: object) -> bool:
    return bool(_TIMELIKE.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(name))))


def _is_sorted(values: pd.Series) -> bool:
    values = values.dropna()
    return values.is_monotonic_increasing or values.is_monotonic_decreasing


def _parsed(words: pd.Series, is_day_first: bool) -> pd.Series:
    """Read dates in the spelling of the first, and any that differ one by one."""
    options: dict[str, Any] = {
        "dayfirst": is_day_first,
        "utc": True,
        "errors": "coerce",
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about spellings, which users cannot act on
        dates: pd.Series = pd.to_datetime(words, **options).dt.as_unit("us")
        rest = pd.to_datetime(words[dates.isna()], format="mixed", **options)
    return dates.fillna(rest.dt.as_unit("us"))


def _written_dates(words: pd.Series, name: str) -> pd.Series:
    """Read distinct texts as dates. Together they show if the day comes first."""
    words = words.str.strip().str.replace(r"[年月_]", "-", regex=True)
    words = words.str.replace(r"日|-$", " ", regex=True).str.strip()
    fields = words.str.extract(_DAY_AND_MONTH).astype(float)
    dates, is_numeric = _parsed(words, False), fields[0].notna()
    if is_numeric.any():
        day_first = dates.mask(is_numeric, _parsed(words[is_numeric], True))
        first_is_day, second_is_day = (fields > 12).any()
        is_alike = dates.rank().equals(day_first.rank())
        is_mixed = first_is_day and second_is_day
        if is_mixed or not (first_is_day or second_is_day or is_alike):
            first_is_day = _is_sorted(day_first)
            if is_mixed or first_is_day == _is_sorted(dates):
                raise ValueError(
                    f"In {name}, {words[is_numeric].iloc[0]!r} could have the day or "
                    "the month first. Write the dates as 2024-01-31."
                )
        dates = day_first if first_is_day else dates
    if (unread := words[dates.isna()]).size:
        raise ValueError(
            f"{name[0].upper()}{name[1:]} holds {unread.iloc[0]!r}, which cannot be "
            "read as a date. Write the dates as 2024-01-31, or make that a gap."
        )
    return dates


def as_times(column: pd.Series, name: str) -> pd.Series:
    """Return dates or numbers that sort as the times do. Gaps stay gaps."""
    if column.dtype.kind in "Mm":
        return column
    codes, found = pd.factorize(column)
    values = pd.Series(np.asarray(found, dtype=object)).infer_objects()
    numbers = pd.to_numeric(values, errors="coerce")
    if numbers.notna().all():
        is_short = bool(((numbers % 1 == 0) & numbers.between(1e5, 1e8)).all())
        dates = digit_dates(numbers) if is_short else None
        times = numbers if dates is None else dates
    else:
        times = _written_dates(values.astype(str), name)
    return pd.Series(times.reindex(codes).array, column.index, name=column.name)


def time_order(time: Any) -> Ids:
    """Number the distinct times from the earliest."""
    if isinstance(time, str):
        raise ValueError(f"time must hold a value for each row: pass X[{time!r}].")
    order = pd.factorize(as_times(pd.Series(as_vector(time, "time")), "time"), True)[0]
    if gaps := np.count_nonzero(order < 0):
        raise ValueError(f"time has a gap in {gaps:,} of the rows. Fill or drop those.")
    return order


def filled(times: pd.Series) -> pd.Series:
    """Give a row with no time its neighbour's if they are sorted, or the first."""
    if times.dtype.kind == "M":
        times = times.mask(times.dt.year >= _NO_DATE_YEAR)
    if (share := times.isna().mean()) > _MOST_GAPS:
        raise ValueError(
            f"Column {times.name!r} has no time in {share:.0%} of the rows. Fill it in."
        )
    return times.ffill().bfill() if _is_sorted(times) else times.fillna(times.min())


def _could_time_events(column: pd.Series) -> bool:
    cells = column.dropna()
    if _OF_SOMETHING_ELSE.search(str(column.name)) or cells.nunique() < 2:
        return False
    first = str(cells.iloc[0])
    return bool(_HAS_YEAR.search(first) and not _TIME_OF_DAY.match(first))


def event_times(dates: pd.DataFrame) -> tuple[list[pd.Series], dict[Any, str]]:
    """List the columns that could say when each row happened, the likeliest first.

    That is one by which the rows are sorted, or else the latest, since births and
    sign-ups come before the event. Also say what is wrong with any that cannot be used.
    """
    found, problems = [], {}
    for name, column in dates.items():
        if not _could_time_events(column):
            continue
        try:
            times = filled(as_times(column, f"column {name!r}"))
        except ValueError as error:
            problems[name] = str(error)
            continue
        is_sorted, middle = _is_sorted(times), 0.0
        if times.dtype.kind == "M":
            quantiles = times.quantile([0.05, 0.5, 0.95])
            early, middle, late = (pd.Timestamp(t).timestamp() for t in quantiles)
            if late - early > _LIFETIME and not (is_sorted or is_named_like_time(name)):
                continue  # dates of birth, under a name that does not say so
        found.append(((is_sorted, middle), times))
    found.sort(key=lambda entry: entry[0], reverse=True)
    return [times for _, times in found], problems


def is_newest_first(table: pd.DataFrame) -> bool:
    """Say whether some number that is named as a time falls from row to row."""
    return any(
        column.dtype.kind in "iuf"
        and is_named_like_time(re.split(r"[\W_]", str(name))[-1])
        and column.is_monotonic_decreasing
        and not column.is_monotonic_increasing
        for name, column in table.items()
    )
