"""Moments as callers give them."""

from datetime import UTC, datetime
from numbers import Real

from tutorium.errors import InputError

Moment = datetime | str | float
# Smaller numbers of seconds count from the start of a course or the like, and not from 1970.
_YEAR_1990 = 631_152_000
_YEAR_3000 = 32_503_680_000


def seconds_of(moment: Moment) -> float:
    """As in a log, a time without a zone is UTC."""
    try:
        if isinstance(moment, str):
            moment = datetime.fromisoformat(moment.strip())
        if isinstance(moment, datetime):
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        if isinstance(moment, Real) and not isinstance(moment, bool) and abs(moment) < _YEAR_3000:
            return float(moment)
    except ValueError:
        pass
    raise InputError(
        f"{str(moment)[:60]!r} is no time. Write 2024-03-15T09:30:00Z, or seconds since 1970"
    )


def is_date(seconds: float | None) -> bool:
    return seconds is not None and _YEAR_1990 < seconds < _YEAR_3000


def shown(seconds: float) -> str:
    if is_date(seconds):
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
    return f"{seconds:.0f} s"
