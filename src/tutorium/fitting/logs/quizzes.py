"""Exports with one row an attempt and one column a question, as one row an answer."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tutorium.errors import InputError
from tutorium.fitting.logs import values
from tutorium.fitting.logs.columns import FAMILY_NAMES, FIRST_NAMES, PEOPLE, plain, require_roles
from tutorium.fitting.logs.sheets import Sheet, check_rows

ONLY_SKILL = "quiz"
_NUMBER = r"\d+(?:[.,]\d+)?"
_MOODLE = re.compile(rf"(\D{{1,12}}\d+) ?/ ?({_NUMBER})")
_GOOGLE_FORMS = re.compile(r"(.*) \[score\]", re.IGNORECASE)
_MICROSOFT_FORMS = re.compile(r"points - (.*)", re.IGNORECASE)
_CANVAS = re.compile(r"\d+: .*")
# A table that went through pandas has 1.0.1 for its second column called 1.0.
_CANVAS_POINTS = re.compile(rf"({_NUMBER})(?:\.\d+)?")
_NUMBERED = re.compile(r"(q|question|item|problem|task|exercise)\d+[a-z]?")
_UNGRADED = re.compile(r"[-–—]*( ?/ ?[\d.,]+)?|.*/ ?0|requires grading|not yet graded", re.I)
_SUMMARY_ROW = re.compile(r"(overall |group |class )?(average|mean|total)|points possible", re.I)
# With more rows than this for the median student, a table has one row an answer.
_MOST_ATTEMPTS = 3


class Question(NamedTuple):
    name: str
    place: int
    points: float | None = None  # NaN stands for the most that anyone got
    key: int | None = None  # the column with the right response, where `place` holds no score


def find_questions(
    header: Sequence[str], sample: pd.DataFrame, columns: dict[str, int]
) -> list[Question]:
    """None in a log with one row an answer."""
    if "correct" in columns:
        return []
    header = [" ".join(cell.split()) for cell in header]
    if exported := list(_exported(header)):
        return exported
    free = [place for place in sample if place not in columns.values()]
    if numbered := [place for place in free if _NUMBERED.fullmatch(plain(header[place]))]:
        return [Question(header[place], place) for place in numbered]
    sample = _without_summaries(sample)
    who = _student_columns(header, sample, columns)
    if not who or {"skill", "item"} & set(columns) or sample.empty:
        return []
    scored = [place for place in free if place not in who and _are_scores(sample[place])]
    wide = len(scored) > 1 and sample.groupby(who).size().median() <= _MOST_ATTEMPTS
    return [Question(header[place], place) for place in scored] if wide else []


def _exported(header: list[str]) -> Iterator[Question]:
    names = [plain(cell) for cell in header]
    for place, (before, cell) in enumerate(zip(["", *header], header, strict=False)):
        if match := _MOODLE.fullmatch(cell):
            yield Question(match[1], place, float(match[2].replace(",", ".")))
        elif match := _GOOGLE_FORMS.fullmatch(cell):
            yield Question(match[1], place)
        elif match := _MICROSOFT_FORMS.fullmatch(cell):
            yield Question(match[1], place, np.nan)
        elif _CANVAS.fullmatch(before) and (match := _CANVAS_POINTS.fullmatch(cell)):
            yield Question(before, place, float(match[1].replace(",", ".")))
        elif re.fullmatch(r"earnedpoints\d*", names[place]):
            yield Question(before, place, np.nan)
        elif (key := names[place].replace("response", "rightanswer")) != names[place] and (
            key in names
        ):
            yield Question(cell, place, key=names.index(key))


def _without_summaries(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[~cells.iloc[:, :2].map(_SUMMARY_ROW.fullmatch).notna().any(axis=1)]


def _are_scores(column: pd.Series) -> bool:
    scores = values.each_distinct(_graded(column), values.score).astype(float)
    given = _graded(column) != ""
    return bool(given.any() and scores[given].between(0, 1).mean() >= 1 - values.STRAY_SHARE)


def _graded(column: pd.Series) -> pd.Series:
    return values.each_distinct(column, lambda cell: "" if _UNGRADED.fullmatch(cell) else cell)


def _student_columns(
    header: Sequence[str], cells: pd.DataFrame, columns: dict[str, int]
) -> list[int]:
    """The first column that tells everyone apart, or else the two parts of their names."""
    if "student" in columns:
        return [columns["student"]]
    names = [plain(cell) for cell in header]
    parts = [place for place, name in enumerate(names) if name in FIRST_NAMES + FAMILY_NAMES]
    usual = [[names.index(name)] for name in PEOPLE if name in names]

    def known(who: list[int]) -> int:
        """How many people it tells apart, if no row lacks a value."""
        filled = cells[who][(cells[who] != "").any(axis=1)]
        return len(filled.drop_duplicates()) * (len(filled) == len(cells))

    return max(filter(None, [*usual, parts]), key=known, default=[])


def answers_to(
    questions: list[Question], sheet: Sheet, columns: dict[str, int]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """A row for each question of each attempt, and where the roles were found."""
    cells = _without_summaries(sheet.columns(range(len(sheet.header))))
    check_rows(len(cells) * len(questions))
    cells = cells[(cells[[question.place for question in questions]] != "").any(axis=1)]
    if cells.empty:
        raise InputError("no question has a score")
    who = _student_columns(sheet.header, cells, columns)
    if who:
        students = cells[who].agg(" ".join, axis=1).str.strip()
    else:
        if "time" not in columns:  # only a form, which always has times, can be anonymous
            require_roles(["student"], columns, sheet.header)
        students = "line " + cells.index.astype(str)
    attempts = pd.DataFrame(
        {role: cells[place] for role, place in columns.items() if role != "item"}, cells.index
    ).assign(student=students)

    scores = np.array([_scores(question, cells) for question in questions], object).T
    asked = (scores != "").any(axis=0)  # a question for the student's name is not graded
    names = pd.Series([question.name for question in questions])
    copy = names.groupby(names).cumcount()
    names = names.where(copy == 0, names + " (" + (copy + 1).astype(str) + ")")
    answers = attempts.iloc[np.arange(len(attempts)).repeat(asked.sum())].assign(
        item=np.tile(names[asked], len(attempts)), correct=scores[:, asked].ravel()
    )
    about = {
        "student": " + ".join(sheet.header[place].strip() for place in who) or "one a row",
        "correct": f"{asked.sum()} questions",
    }
    return answers.astype(object), about


def _scores(question: Question, cells: pd.DataFrame) -> pd.Series:
    """As text that `values.score` reads."""
    if question.key is not None:
        right = cells[question.place].str.casefold() == cells[question.key].str.casefold()
        return right.astype(str).mask(cells[question.place].isin(["", "-"]), "")
    column = _graded(cells[question.place])
    if question.points is None:
        return column
    points = question.points
    if np.isnan(points):
        points = max(values.numbers(column).max(), 0) or 1
    return (column + f"/{points}").where((column != "") & (points > 0), "")
