"""Progress on stderr, which keeps stdout for results."""

import sys
from typing import NoReturn

from tqdm import tqdm


def progress_bar(label: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    """A bar that stays silent for quick work, and writes seldom when stderr is a log."""
    interval = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(desc=label, total=total, unit=unit, delay=1.0, mininterval=interval)
