"""A length of time in words."""

_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


def duration(seconds: float) -> str:
    unit = next((name for name, size in _UNITS.items() if seconds >= 2 * size), "seconds")
    return f"{seconds / _UNITS[unit]:,.1f} {unit}"
