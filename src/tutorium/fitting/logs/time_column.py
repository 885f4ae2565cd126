"""Which column says when an answer was given. Headers are not enough: `time` may be a duration."""

import re

import pandas as pd

from tutorium.errors import InputError
from tutorium.fitting.logs.columns import NO_COLUMN, LogFormat, plain, refuse_rivals
from tutorium.fitting.logs.sheets import Sheet
from tutorium.fitting.logs.times import are_dates, are_times_of_day
from tutorium.fitting.logs.values import STRAY_SHARE, numbers

# Among several columns of dates, best first.
_LIKELIEST = ("^time$", "answered", "start", "submit", "creat", "complet", "finish", "time$")
_OF_DAY = ("time", "starttime", "timeofday")
# Ids can be as large as seconds since 1970, so numbers count only under such a header.
_OF_TIME = re.compile(
    r"time|date|stamp|epoch|when|started|submitted|completed|created"
    r"|\bts\b|_ts\b|[_ ](at|on)\b|edat$",
    re.IGNORECASE,
)


def find_time(
    sheet: Sheet,
    sample: pd.DataFrame,
    columns: dict[str, int],
    form: LogFormat,
    *,
    one_row_an_attempt: bool,
) -> dict[str, int]:
    """`columns` with the `time`, the `clock` time that goes with a date, and the `zone`."""
    names = [plain(cell) for cell in sheet.header]
    if form.time_column == NO_COLUMN and NO_COLUMN not in names:
        return columns
    columns, free = dict(columns), [p for p in sample if p not in columns.values()]
    dated = [p for p in free if are_dates(sample[p], bool(_OF_TIME.search(sheet.header[p])))]
    if "time" not in columns:
        if not one_row_an_attempt:
            dated = _changing(sheet, columns["student"], dated)
        if dated:
            columns["time"] = _likeliest(dated, sheet.header)
        elif "time" in names and not one_row_an_attempt:
            columns |= _elapsed_time(sheet, columns, names.index("time"))
    if "time" not in columns:
        return columns

    if "date" in names and are_times_of_day(sample[columns["time"]]):
        columns["time"] = names.index("date")
    days = sample[columns["time"]]
    if are_dates(days, numbers_too=False) and not days.str.contains(":").any():
        for place in (names.index(name) for name in _OF_DAY if name in names):
            if are_times_of_day(sample[place]):
                columns.setdefault("clock", place)
            elif place in dated and form.time_column is None:  # the date, and more
                columns["time"] = place
    if "timezone" in names:
        columns["zone"] = names.index("timezone")
    return columns


def _changing(sheet: Sheet, student: int, dated: list[int]) -> list[int]:
    """Without dates of birth and the like, which are the same in all of a student's rows."""
    if not dated:
        return []
    counts = sheet.columns([student, *dated]).groupby(student).nunique()
    return [p for p in dated if counts[p].max() > 1 or plain(sheet.header[p]) == "time"]


def _likeliest(dated: list[int], header: list[str]) -> int:
    for word in _LIKELIEST:
        if fitting := [place for place in dated if re.search(word, plain(header[place]))]:
            return fitting[0]
    refuse_rivals("time", [header[place].strip() for place in dated])
    return dated[0]


def _elapsed_time(sheet: Sheet, columns: dict[str, int], place: int) -> dict[str, int]:
    """A column `time` with no dates says when if it runs one way for each student."""
    cells = sheet.columns([columns["student"], columns.get("order", place), place])
    if "order" in columns:
        cells = cells.iloc[numbers(cells[columns["order"]]).to_numpy().argsort(kind="stable")]
    of_day = are_times_of_day(cells[place])
    times = pd.to_datetime(cells[place], format="mixed", errors="coerce") if of_day else None
    times = numbers(cells[place]) if times is None else times.rank()
    changes = times.groupby(cells[columns["student"]]).diff().dropna()
    rises, falls = (changes > 0).sum(), (changes < 0).sum()
    if min(rises, falls) <= STRAY_SHARE * (rises + falls):
        if not of_day:
            return {"time": place} if rises + falls else {}
        if rises >= falls:  # a time of day adds nothing to the file's order
            return {}
    if "order" in columns:
        return {}
    raise InputError(
        f"the column {sheet.header[place].strip()!r} holds no dates and is out of order, so it "
        "could say when each answer was given or how long it took. Say which with "
        f"--time-column time or --time-column {NO_COLUMN}"
    )
