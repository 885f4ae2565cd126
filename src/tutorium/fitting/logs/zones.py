"""Time zones by name. Parsers know few of them, and read GMT+1 as an hour behind."""

import re
from collections import Counter
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import pandas as pd

from tutorium.errors import InputError

_ZONE = re.compile(
    r"""(?P<time>.*\d:\d\d(?:\.\d+)?(?>(?:\ ?[AaPp]\.?[Mm]\.?)?)) \ ? [(\[]?
    (?: (?:GMT|UTC) \ ? (?P<sign>[-+−]) (?P<hours>\d\d?) :? (?P<minutes>\d\d)? (?:\ \(.*\))?
      | (?P<name> [A-Z]{2,5} | [A-Z][A-Za-z]+(?:/[\w+-]+)+ | (?:[A-Z][a-z]+\ )+Time ) )
    [)\]]? (?P<year>\ \d{4})?""",
    re.VERBOSE,
)
_NAME_AFTER_OFFSET = re.compile(r"(?<=[-+]\d\d)(:?\d\d) ?(\[.*\]|\(.*\)|[A-Z]{2,5})$")


def split_zone(text: str) -> tuple[str, str]:
    """A time that a parser reads rightly, and the name of any zone that it still lacks."""
    text = _NAME_AFTER_OFFSET.sub(r"\1", text)
    if not (match := _ZONE.fullmatch(text)):
        return text, ""
    time = match["time"] + (match["year"] or "")
    if match["name"]:
        words = match["name"].split()  # as in Eastern Standard Time
        return time, "".join(word[0] for word in words) if len(words) == 3 else match["name"]
    sign = match["sign"].replace("−", "-")
    return f"{time} {sign}{match['hours']:0>2}:{match['minutes'] or '00'}", ""


def in_utc(seconds: pd.Series, zones: pd.Series) -> pd.Series:
    """`seconds` were read as if each time's zone were UTC."""
    names = set(zones) - {""}
    offsets = _offsets({name for name in names if "/" not in name})
    seconds = seconds - zones.map(offsets).astype(float).fillna(0.0)
    for name in names - set(offsets):
        if name in available_timezones():
            local = pd.to_datetime(seconds[zones == name], unit="s").dt.tz_localize(
                name, ambiguous=[True] * (zones == name).sum(), nonexistent="shift_forward"
            )
            seconds[zones == name] = (local - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        elif len(names) > 1:  # in a log with one zone, its offset changes no gap
            raise InputError(f"the time zone {name!r} is unknown. Write its offset, as in +08:00")
    return seconds


def _offsets(names: set[str]) -> dict[str, float]:
    """An abbreviation means what it does in the zones that use most of the log's others too.

    So IST is Irish beside GMT, and Israel's beside IDT.
    """
    offsets: dict[str, float] = {}
    while left := names - set(offsets):
        votes = Counter(tuple(each for each in zone if each[0] in left) for zone in _zones())
        if not (best := max(votes, key=lambda used: (len(used), votes[used]))):
            break
        offsets |= dict(best)
    return offsets


@cache
def _zones() -> list[list[tuple[str, float]]]:
    """Each zone's abbreviations in winter and in summer, with their offsets in seconds."""
    seasons = (
        [datetime(2024, month, 1, tzinfo=ZoneInfo(name)) for month in (1, 7)]
        for name in sorted(available_timezones())
    )
    return [
        sorted(
            {(day.tzname() or "", (day.utcoffset() or timedelta()).total_seconds()) for day in days}
        )
        for days in seasons
    ]
