"""A column of dates or numbers, as seconds."""

import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from tutorium.errors import InputError
from tutorium.fitting.logs.values import STRAY_SHARE, numbers, refuse_strays
from tutorium.fitting.logs.zones import in_utc, split_zone

DATE_ORDERS = ("day-first", "month-first")
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0}
# As seconds since 1970, larger numbers would be thousands of years away.
_UNIT_ABOVE = {"ns": 1e17, "us": 1e14, "ms": 1e11}
_SPREADSHEET_DAYS = (32_874, 54_789)  # 1990 to 2050
_SPREADSHEET_1970 = 25_569
YEAR_1990 = 631_152_000  # in seconds
_SHORT_DATE = re.compile(r"(\d{1,2})([/.-])\s?(\d{1,2})\2\s?(\d{4}|\d{2})(?!\d),?(.*)", re.DOTALL)
_WHOLE_DATE = re.compile(r"\d{4}|\d\W*[^\W\d]{3,}\W*\d")
_LAST_YEAR_OF_THIS_CENTURY = 68
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?[A-Za-z. ]*([-+][\d:]+)?")
# Other numbers with four digits in them, such as 2024-01 or A1234, are no dates.
_DAY_MONTH_YEAR = re.compile(
    r"\d+([/.-]) ?\d+\1 ?\d+|[^\W\d]{3}.*\d.*\W\d{2}|\d\W[^\W\d]{3,}\W+\d{2}"
)
_LONGEST_TIME = 100


class Times(NamedTuple):
    seconds: pd.Series
    unit: str | None  # of numbers
    date_order: str | None


def read_times(
    column: pd.Series,
    unit: str | None,
    date_order: str | None,
    usual_order: str | None = None,
    in_days: bool = False,
) -> Times:
    """`usual_order` settles dates that neither `date_order` nor the column does.

    With `in_days`, even whole numbers may be a spreadsheet's dates.
    """
    given = column != ""
    values = numbers(column)
    if values.notna().sum() * 2 > given.sum() and (unit or not _compact_dates(column[given])):
        unit = unit or _likely_unit(values.dropna(), in_days)
        if unit == "d" and values.dropna().between(*_SPREADSHEET_DAYS).all():
            seconds = ((values - _SPREADSHEET_1970) * SECONDS_IN[unit]).round(3)
        else:
            seconds = values * SECONDS_IN[unit]
    else:
        unit, date_order = None, date_order or _date_order(column, usual_order)
        codes, distinct = pd.factorize(column)
        seconds = pd.Series(_dates(distinct, date_order).to_numpy()[codes], index=column.index)
    refuse_strays(
        column,
        given & seconds.isna(),
        "is not a date or a number. Write times as 2024-03-15 09:30:00, "
        "or see --date-order and --time-column",
    )
    return Times(seconds, unit, date_order)


def read_time(name: str, text: str, unit: str | None, date_order: str | None) -> float:
    """One moment, on the clock of a log that was read with this `unit` and `date_order`."""
    try:
        seconds = float(read_times(pd.Series([text], dtype=object), unit, date_order).seconds[0])
    except InputError:
        seconds = np.nan
    if np.isnan(seconds):
        raise InputError(f"{name}: {text[:60]!r} is no time. Write it as 2024-03-15 09:30:00")
    return seconds


def are_dates(column: pd.Series, numbers_too: bool) -> bool:
    """Whether it holds days of the calendar. `numbers_too` takes in seconds since 1970."""
    given = column[column != ""]
    if given.empty:
        return False
    values = numbers(given)
    if values.notna().mean() > 0.5:
        unit = _likely_unit(values.dropna(), in_days=False)
        return numbers_too and bool(
            _compact_dates(given) or unit == "d" or values.median() * SECONDS_IN[unit] > YEAR_1990
        )
    likely = [text for text in given if _DAY_MONTH_YEAR.search(text[:_LONGEST_TIME])]
    enough = (1 - STRAY_SHARE) * len(given)
    return len(likely) >= enough and any(
        _dates(likely, order).notna().sum() >= enough for order in DATE_ORDERS
    )


def are_times_of_day(column: pd.Series) -> bool:
    given = column[column != ""]
    return sum(bool(_TIME_OF_DAY.fullmatch(text[:_LONGEST_TIME])) for text in given) * 2 > len(
        given
    )


def _dates(texts: Iterable[str], date_order: str | None) -> pd.Series:
    split = [split_zone(" ".join(text[:_LONGEST_TIME].split())) for text in texts]
    spelled = pd.Series([_year_first(time, date_order) for time, _ in split], dtype=object)
    return in_utc(_parse(spelled), pd.Series([zone for _, zone in split], dtype=object))


def _compact_dates(column: pd.Series) -> bool:
    compact = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{6})?")
    return all(compact.fullmatch(text) for text in column)


def _likely_unit(values: pd.Series, in_days: bool) -> str:
    if values.between(*_SPREADSHEET_DAYS).all() and (in_days or (values % 1 != 0).any()):
        return "d"
    return next((unit for unit, size in _UNIT_ABOVE.items() if values.median() > size), "s")


def _date_order(column: pd.Series, usual: str | None) -> str | None:
    """Whether dates such as 03/04/2024 start with the day, judged by the whole column."""
    proof: dict[str, str] = {}
    doubtful, dotted = None, True
    for line, text in column.drop_duplicates().items():
        if match := _SHORT_DATE.fullmatch(text):
            first, second, place = int(match[1]), int(match[3]), f"line {line}: {text!r}"
            dotted &= match[2] == "."
            if (first > 12) != (second > 12):
                proof.setdefault(DATE_ORDERS[second > 12], place)
            elif first != second:
                doubtful = doubtful or place
    if len(proof) > 1:
        raise InputError(
            f"some dates start with the day ({proof['day-first']}) and others with the month "
            f"({proof['month-first']}). Write them all one way"
        )
    if proof or doubtful is None or usual:
        return next(iter(proof), usual)
    if dotted:  # nobody writes month.day.year
        return "day-first"
    raise InputError(
        f"{doubtful} could start with the day or the month. "
        "Say which with --date-order day-first or --date-order month-first"
    )


def _year_first(text: str, date_order: str | None) -> str | None:
    if match := _SHORT_DATE.fullmatch(text):
        day, month = (match[1], match[3]) if date_order == "day-first" else (match[3], match[1])
        year = int(match[4])
        if year < 100:
            year += 2000 if year <= _LAST_YEAR_OF_THIS_CENTURY else 1900
        return f"{year}-{month:0>2}-{day:0>2}{match[5]}" if int(month) <= 12 else None
    # The parser would complete a bare time of day with today's date.
    return text if _WHOLE_DATE.search(text) else None


def _parse(texts: pd.Series) -> pd.Series:
    """Quick parsers first: the one that takes any spelling is a hundred times slower."""
    seconds = pd.Series(np.nan, index=texts.index)
    with warnings.catch_warnings(action="ignore"):  # advice on formats, meant for programmers
        for spelling in ("ISO8601", None, "mixed"):
            left = texts[seconds.isna()].dropna()
            if len(left) and (form := spelling or guess_datetime_format(left.iloc[0])):
                dates = pd.to_datetime(left, format=form, errors="coerce", utc=True)
                seconds[left.index] = (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return seconds
