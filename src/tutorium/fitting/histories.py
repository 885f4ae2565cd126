"""A log's answers as arrays: each student's history, in the simulator's terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tutorium.fitting.logs import SKILL_JOINER
from tutorium.fitting.stages import LINK, ROW, next_spirits
from tutorium.fitting.sweep import Numbers, compiled
from tutorium.student import Population, formulas
from tutorium.student.state import Floats, Records


@dataclass(frozen=True)
class Catalogue:
    """The skills and items of the training log. An item is known by its skills and its name."""

    skills: pd.Index
    items: pd.MultiIndex
    families: pd.MultiIndex
    family_of_item: Numbers
    has_items: bool

    @classmethod
    def of(cls, answers: pd.DataFrame) -> "Catalogue":
        items = answers[["skills", "item", "family"]].drop_duplicates()
        items = items.sort_values(["skills", "item", "family"]).drop_duplicates(["skills", "item"])
        family_of_item = pd.MultiIndex.from_frame(items[["skills", "family"]])
        families = family_of_item.unique()
        return cls(
            skills=pd.Index(sorted(set(_split(items["skills"].drop_duplicates())))),
            items=pd.MultiIndex.from_frame(items[["skills", "item"]]),
            families=families,
            family_of_item=families.get_indexer(family_of_item),
            has_items=len(items) > items["skills"].nunique(),
        )


def _split(skills: pd.Series) -> pd.Series:
    return skills.str.split(SKILL_JOINER).explode()


@dataclass(frozen=True)
class Histories:
    """Topics are the catalogue's skills, followed by any that it lacks."""

    rows: Records
    links: Records
    student_starts: Numbers
    encounter_starts: Numbers  # a student each, like `student_starts`
    item_of_encounter: Numbers  # -1 where the catalogue lacks it
    family_of_encounter: Numbers
    topics: int

    @property
    def students(self) -> int:
        return len(self.student_starts) - 1

    @property
    def student_of_row(self) -> Numbers:
        return np.repeat(np.arange(self.students), np.diff(self.student_starts))

    @property
    def row_of_link(self) -> Numbers:
        return np.repeat(np.arange(len(self.rows)), self.rows["links"])

    @property
    def item_of_row(self) -> Numbers:
        items: Numbers = self.item_of_encounter[self.rows["encounter"]]
        return items


def build_histories(answers: pd.DataFrame, catalogue: Catalogue, students: Population) -> Histories:
    """`answers` holds each student's together and in order.

    Of `students`, only what no log shows is read: engagement, tiring and the length of a step.
    """
    student = pd.factorize(answers["student"])[0]
    starts = np.searchsorted(student, np.arange(student[-1] + 2))
    encounter = answers.groupby(["student", "skills", "item"], sort=False).ngroup().to_numpy()
    openers = np.unique(encounter, return_index=True)[1]
    met = answers.iloc[openers]

    skills = _split(answers["skills"])
    known = catalogue.skills.append(pd.Index(sorted(set(skills) - set(catalogue.skills))))
    rows, links = np.zeros(len(answers), ROW), np.zeros(len(skills), LINK)
    links["topic"] = known.get_indexer(skills)
    rows["links"] = answers["skills"].str.count(SKILL_JOINER) + 1
    rows["first_link"] = np.cumsum(rows["links"]) - rows["links"]
    links["opens"][rows["first_link"]] = True
    rows["share"], rows["encounter"] = 1 / rows["links"], encounter
    rows["correct"], rows["usable"] = answers["correct"].fillna(0.0), answers["usable"]
    rows["step"] = answers["seconds"] / (students.step_seconds or np.nan)
    spirits = (students.initial_engagement, students.boredom, students.tiring)
    _follow(rows, links, starts, spirits, np.zeros((len(known), 3)))

    items = catalogue.items.get_indexer(pd.MultiIndex.from_frame(met[["skills", "item"]]))
    families = catalogue.families.get_indexer(pd.MultiIndex.from_frame(met[["skills", "family"]]))
    families = np.where(items >= 0, catalogue.family_of_item[items], families)
    encounter_starts = np.searchsorted(openers, starts)
    return Histories(rows, links, starts, encounter_starts, items, families, len(known))


@compiled
def _follow(
    rows: Any,
    links: Any,
    starts: Numbers,
    spirits: tuple[float, float, float],
    visits: Floats,
) -> None:
    """Fill in what follows from each student's earlier answers, whatever the parameters."""
    initial_engagement, boredom, tiring = spirits
    for student in range(len(starts) - 1):
        engagement, fatigue, count, origin = initial_engagement, 0.0, 0, 0.0
        for index in range(starts[student], starts[student + 1]):
            row = rows[index]
            origin = origin if count else row.step
            row.step = count if np.isnan(row.step - origin) else row.step - origin
            row.attention = formulas.attention(engagement, fatigue)
            for position in range(row.first_link, row.first_link + row.links):
                link = links[position]
                visit = visits[link.topic]  # by whom, until when, how often
                first = visit[0] != student + 1
                link.elapsed = max(row.step - (0.0 if first else visit[1]), 0.0)
                link.opportunity = 0 if first else visit[2]
                if row.usable:
                    visit[0], visit[1], visit[2] = student + 1, row.step + 1, link.opportunity + 1
            if row.usable:
                count += 1
                engagement, fatigue = next_spirits(
                    engagement, fatigue, row.correct, boredom, tiring
                )


def seconds_a_step(answers: pd.DataFrame) -> float | None:
    """The calendar time that passes for each answer of the median student, breaks included."""
    times = answers.groupby("student")["seconds"].agg(["min", "max", "count"])
    times = times[times["max"] > times["min"]]
    if times.empty:
        return None
    return float(((times["max"] - times["min"]) / (times["count"] - 1)).median())
