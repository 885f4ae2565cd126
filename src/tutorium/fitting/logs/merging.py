"""Rows that record one answer become one, and the answers are put in order."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tutorium.errors import InputError

MAX_SKILLS_AN_ANSWER = 50
SKILL_JOINER = "\x1f"
# Rows that repeat one answer agree with each other. Separate answers do so far less often.
AGREEMENT = 0.95


class Repeats(NamedTuple):
    """How a log lists one answer several times."""

    row_a_skill: bool
    has_copies: bool


def _number_groups(*keys: pd.Series) -> pd.Series:
    return keys[0].groupby(list(keys), sort=False, dropna=False).ngroup()


def _agree(rows: pd.DataFrame, groups: pd.Series) -> bool:
    answers = rows["correct"].groupby(groups).agg(["count", "min", "max"])
    several = answers[answers["count"] > 1]
    return bool((several["min"] == several["max"]).sum() >= AGREEMENT * len(several))


def group_rows(
    rows: pd.DataFrame, layout: str, habits: Repeats | None
) -> tuple[pd.Series, Repeats]:
    """Give one number to the rows that record one answer."""
    student, item, skills = rows["student"], rows["item"], rows["skills"]
    alone = pd.Series(np.arange(len(rows)), index=rows.index)
    ordered, timed = rows["order"].notna().any(), rows["seconds"].notna().any()
    if ordered or timed:
        moments = _number_groups(student, rows["seconds"], rows["order"], item, rows["attempt"])
    else:
        moments = ((student != student.shift()) | (item != item.shift()) | (item == "")).cumsum()
    copies = _number_groups(moments, skills)
    # The second row for one skill belongs with the second row for another.
    across_skills = _number_groups(moments, copies.groupby(copies).cumcount())
    if habits is None:
        certain = layout == "ASSISTments"
        exact = ordered or (timed and (item != "").any())
        habits = Repeats(
            row_a_skill=certain or _agree(rows, across_skills),
            has_copies=certain or bool(exact and _agree(rows, copies)),
        )
    if habits.has_copies and (ordered or timed):
        return (moments if habits.row_a_skill else copies), habits
    return (across_skills if habits.row_a_skill else alone), habits


def merge_rows(rows: pd.DataFrame, groups: pd.Series) -> tuple[pd.DataFrame, NDArray[np.int64]]:
    rows = rows.assign(group=groups.to_numpy())
    answers = rows.sort_values("usable", ascending=False, kind="stable").drop_duplicates("group")
    answers = answers.set_index("group")
    answers["line"] = rows.groupby("group")["line"].min()
    repeated = rows[rows["group"].duplicated(keep=False) & (rows["skills"] != "")]
    skills: dict[int, set[str]] = {}
    for group, key in zip(repeated["group"], repeated["skills"], strict=True):
        skills.setdefault(group, set()).update(key.split(SKILL_JOINER))
    answers.loc[list(skills), "skills"] = [SKILL_JOINER.join(sorted(s)) for s in skills.values()]
    crowded = answers["skills"].str.count(SKILL_JOINER) >= MAX_SKILLS_AN_ANSWER
    if crowded.any():
        raise InputError(
            f"the answer on line {answers['line'][crowded].min()} has more skills than the limit "
            f"of {MAX_SKILLS_AN_ANSWER}"
        )
    answers = answers.sort_index().sort_values(["student", "seconds", "order", "line"])
    return answers.reset_index(drop=True), answers.index.get_indexer(groups)
