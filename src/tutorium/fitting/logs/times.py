"""A column of dates or numbers, as seconds."""

import re
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from tutorium.errors import InputError
from tutorium.fitting.logs.values import numbers, refuse_strays

DATE_ORDERS = ("day-first", "month-first")
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0}
# As seconds since 1970, larger numbers would be thousands of years away.
_UNIT_ABOVE = {"ns": 1e17, "us": 1e14, "ms": 1e11}
_SPREADSHEET_DAYS = (32_874, 54_789)  # 1990 to 2050
_SHORT_DATE = re.compile(r"(\d{1,2})([/.-])\s?(\d{1,2})\2\s?(\d{4}|\d{2})(?!\d),?(.*)", re.DOTALL)
_WHOLE_DATE = re.compile(r"\d{4}|\d\W*[^\W\d]{3,}\W*\d")
_LAST_YEAR_OF_THIS_CENTURY = 68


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
        seconds = values * SECONDS_IN[unit]
    else:
        unit, date_order = None, date_order or _date_order(column, usual_order)
        codes, distinct = pd.factorize(column)
        spelled = pd.Series([_year_first(text, date_order) for text in distinct], dtype=object)
        seconds = pd.Series(_parse(spelled).to_numpy()[codes], index=column.index)
    refuse_strays(
        column,
        given & seconds.isna(),
        "is not a date or a number. Write times as 2024-03-15 09:30:00, "
        "or see --date-order and --time-column",
    )
    return Times(seconds, unit, date_order)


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
