"""What a problem expects its solver to know, and what students believe in its place."""

import re
from typing import NamedTuple


class Fact(NamedTuple):
    value: float
    topic: str  # a pattern for the problems that need it
    statement: str
    errors: tuple[float, ...]
    is_unit: bool = False


FACTS = (
    Fact(60, r"\bseconds\b", "a minute has {} seconds", (100, 30), True),
    Fact(60, r"minute", "an hour has {} minutes", (100, 30), True),
    Fact(100, r"\bcents?\b", "a dollar has {} cents", (10, 50), True),
    Fact(100, r"centimet|\bcm\b", "a metre has {} centimetres", (10, 1000), True),
    Fact(10, r"millimet", "a centimetre has {} millimetres", (100, 5), True),
    Fact(1000, r"kilogram|\bkg\b", "a kilogram has {} grams", (100, 500), True),
    Fact(1000, r"kilomet|\bkm\b", "a kilometre has {} metres", (100, 500), True),
    Fact(1000, r"millilit|\bml\b", "a litre has {} millilitres", (100, 500), True),
    Fact(12, r"\binch", "a foot has {} inches", (10, 6), True),
    Fact(3, r"\byards?\b", "a yard has {} feet", (2, 4), True),
    Fact(16, r"ounce", "a pound has {} ounces", (10, 12), True),
    Fact(4, r"quarts?\b", "a gallon has {} quarts", (2, 8), True),
    Fact(12, r"dozen", "a dozen is {}", (10, 6, 20)),
    Fact(7, r"week", "a week has {} days", (5, 6)),
    Fact(5, r"weekday|monday to friday", "a week has {} weekdays", (7, 6, 4)),
    Fact(24, r"hour", "a day has {} hours", (12, 20)),
    Fact(12, r"month", "a year has {} months", (10, 6)),
    Fact(52, r"week", "a year has {} weeks", (48, 50)),
    Fact(4, r"month", "a month has about {} weeks", (5, 3)),
    Fact(10, r"decade", "a decade has {} years", (5, 20, 12)),
    Fact(100, r"%|percent", "percent means out of {}", (10, 50)),
    Fact(2, r"\bhalf\b", "half means dividing by {}", (4, 3)),
    Fact(2, r"twice", "twice means {} times", (3, 4)),
    Fact(2, r"double", "double means {} times", (3, 4)),
    Fact(2, r"\bpairs?\b", "a pair is {}", (4, 3)),
    Fact(3, r"\ba third\b", "a third means dividing by {}", (2, 4)),
    Fact(3, r"triple|thrice", "triple means {} times", (2, 4)),
    Fact(4, r"quarter of", "a quarter means dividing by {}", (2, 3, 5)),
    Fact(4, r"\bsquare\b", "a square has {} sides", (2, 3)),
    Fact(3, r"triang", "a triangle has {} sides", (2, 4)),
    Fact(6, r"hexagon", "a hexagon has {} sides", (5, 8)),
    Fact(8, r"spider", "a spider has {} legs", (6, 10)),
    Fact(6, r"beetle|insect", "an insect has {} legs", (4, 8)),
    Fact(3, r"tricycle", "a tricycle has {} wheels", (2, 4)),
)


def fact_behind(value: float, problem: str) -> Fact | None:
    """For a number that a solution uses though the problem does not give it."""
    found = [x for x in FACTS if x.value == value and re.search(x.topic, problem, re.IGNORECASE)]
    # With both "half" and "twice" in the problem, nothing says which a 2 stands for.
    return found[0] if len({"dividing" in x.statement for x in found}) == 1 else None
