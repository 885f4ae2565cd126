"""Numbers, scores and names as people spell them. Each function maps a column of text."""

import math
import re
from collections.abc import Callable

import pandas as pd

from tutorium.errors import InputError
from tutorium.student.curriculum import name_key

RIGHT = ("true", "t", "yes", "y", "correct", "right", "wahr", "vrai", "verdadero", "✓", "✔")
WRONG = ("false", "f", "no", "n", "incorrect", "wrong", "hint", "falsch", "faux", "falso", "✗")
NO_RESPONSE = -1.0  # pyBKT's mark
# Up to this share of odd values are slips, and their rows are dropped. More is another convention.
STRAY_SHARE = 0.1

_WORDS = re.compile(r"[ @]")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*(?:(?!\1)[.,]\d+)?")


def each_distinct(column: pd.Series, convert: Callable[[str], object]) -> pd.Series:
    codes, values = pd.factorize(column)
    converted = pd.Series([convert(value) for value in values], dtype=object).to_numpy()
    return pd.Series(converted[codes], index=column.index, dtype=object)


def identifiers(column: pd.Series) -> pd.Series:
    return each_distinct(column, identifier)


def identifier(text: str) -> str:
    """A column of whole numbers with gaps is often saved as 12.0."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def people(column: pd.Series) -> pd.Series:
    """Who each row is about, in the commonest spelling of a name that was typed in several ways."""
    counts = (
        identifiers(column).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    # Among generated ids, such as aB3, case does tell people apart.
    typed = all(
        name in (name.lower(), name.upper(), name.title()) or _WORDS.search(name)
        for name in counts.index
    )
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(name_key(name) if typed and len(name) > 1 else name, name)
        for name in counts.index
    }
    return each_distinct(column, lambda text: spelling[identifier(text)])


def numbers(column: pd.Series) -> pd.Series:
    """Floats, NaN where a cell is none. A lone mark is decimal, unless the column groups by it."""
    distinct = pd.unique(column)
    grouping = {
        match[1]
        for text in distinct
        if (match := _GROUPED.fullmatch(text))
        and (match[1] not in ".," or len(re.findall(r"\D", text.lstrip("+-"))) > 1)
    }
    marked = [text for text in distinct if "," in text]
    if marked and all(_GROUPED.fullmatch(text) for text in marked) and "." not in grouping:
        grouping.add(",")
    spelling = str.maketrans({",": ".", "−": "-"} | dict.fromkeys(grouping, ""))
    return each_distinct(column, lambda text: _number(text.translate(spelling))).astype(float)


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def score(text: str) -> float:
    word = text.casefold()
    if word in RIGHT or word in WRONG:
        return float(word in RIGHT)
    word = word.replace(",", ".").replace("−", "-")
    if "/" in word:  # a penalty or a bonus may take the points outside their range
        points, _, most = map(_number, word.partition("/"))
        return min(max(round(points / most, 12), 0.0), 1.0) if most > 0 else math.nan
    # Rounded, since 33.3 / 100 falls just short of a pass mark of 0.333.
    return round(_number(word[:-1]) / 100, 12) if word.endswith("%") else _number(word)


def read_scores(column: pd.Series, pass_mark: float | None) -> pd.Series:
    """Scores, NaN where there is none. Without a pass mark they must run from 0 to 1."""
    scores = each_distinct(column, score).astype(float)
    given = (column != "") & (scores != NO_RESPONSE)
    if given.any() and (scores == NO_RESPONSE).any() and (scores[given] == 1).all():
        raise InputError(
            "the answers are 1 and -1, and -1 could mean wrong or unanswered. Write 0 for wrong"
        )
    refuse_strays(
        column,
        given & ~(scores >= 0),
        "is not an answer. Write 1 or 0, true or false, or a score; or see --correct-column",
    )
    if pass_mark is None:
        refuse_strays(
            column, scores > 1, "is a score above 1. Say which score is right with --pass-mark"
        )
        scores = scores.where(scores <= 1)
    elif pass_mark > 1 and not (scores >= pass_mark).any():
        refuse_strays(
            column,
            column.str.endswith("%"),
            f"is read as a share of 1, so no score passes. Use --pass-mark {pass_mark / 100:g}",
        )
        if scores.isin([0, 1]).sum() == scores.count() and (scores == 1).any():
            raise InputError(
                f"the scores are 0 and 1, so none reaches {pass_mark:g}. Use --pass-mark 1"
            )
    return scores.where(scores >= 0)


def refuse_strays(column: pd.Series, stray: pd.Series, problem: str) -> None:
    if stray.sum() > STRAY_SHARE * (column != "").sum():
        line, cell = next(iter(column[stray].items()))
        raise InputError(f"line {line}: {cell[:60]!r} {problem}")
