"""One real learner, as their answers show them."""

import time as wall_clock
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutorium.errors import InputError
from tutorium.fitting import stages
from tutorium.learners import tracing
from tutorium.learners.clock import Moment, is_date, seconds_of
from tutorium.learners.item_bank import Exercise, ItemBank, SkillNames, Skills
from tutorium.learners.tracing import LearnerBelief, Prospects, Shortlist
from tutorium.student import formulas
from tutorium.student.state import Floats

_DEVIATIONS_IN_95 = 1.96


class Mastery(NamedTuple):
    """At 0.5, the skill's average item is an even chance. `low` to `high` is the 95% interval."""

    estimate: float
    low: float
    high: float


class RecordedAnswer(NamedTuple):
    item: Exercise
    correct: bool
    seconds: float | None


@dataclass(slots=True)
class Practice:
    """A learner's dealings with one skill."""

    belief: Floats
    until: float = 0.0  # the step at which the last one ended
    attempts: int = 0
    right: int = 0
    last: RecordedAnswer | None = None


@dataclass(slots=True)
class Encounter:
    """Likewise with one item."""

    belief: Floats
    attempts: int = 0
    turn: int = 0  # the number of answers up to the last one to it


def shortlist(items: Sequence[Exercise], skills: Sequence[str]) -> Shortlist:
    lines = {skill: line for line, skill in enumerate(skills)}
    return Shortlist(
        np.cumsum([0, *(len(item.skills) for item in items)]),
        np.array([lines[skill] for item in items for skill in item.skills], np.int64),
        np.array([(item.difficulty, item.variance) for item in items]).reshape(-1, 2),
    )


def _sigmoid(thetas: ArrayLike) -> Floats:
    masteries: Floats = 1 / (1 + np.exp(-np.asarray(thetas)))
    return masteries


class Outlook(NamedTuple):
    """A learner at one moment."""

    skills: Sequence[str]
    belief: LearnerBelief
    idle: Floats  # steps without practice
    before_fading: Floats
    masteries: Floats  # [skill, estimate and interval]

    def by_skill(self) -> dict[str, Mastery]:
        return dict(zip(self.skills, map(Mastery._make, self.masteries.tolist()), strict=True))

    def prospects(self, items: Shortlist, readiness: Floats) -> Prospects:
        count = len(items.difficulties)
        out = Prospects(np.zeros(count), np.zeros(count), np.zeros(count, np.int64))
        tracing.look_ahead(self.belief, items, readiness, out)
        return out


class Learner:
    """`Recommender.learner` makes one. An answer costs the same however many came before."""

    def __init__(self, bank: ItemBank, name: str) -> None:
        self.name, self.bank = name, bank
        self.history: list[RecordedAnswer] = []
        self.unplaced: list[str] = []  # answered items whose skill nobody knows
        self.practice: dict[str, Practice] = {}
        self.encounters: dict[tuple[str, Skills], Encounter] = {}
        self.engagement, self.fatigue = bank.students.initial_engagement, 0.0
        self._student = bank.student.copy()
        self._latest = -1.0  # the step of the last answer
        self._origin: float | None = None  # step 0, on the clock

    def record(
        self,
        item: str | int | None,
        correct: bool,
        *,
        skill: SkillNames | None = None,
        time: Moment | None = None,
    ) -> None:
        """Take in a first attempt. A new item needs its `skill` to count.

        Without a `time`, the answer comes one step after the last.
        """
        if correct not in (0, 1):
            raise InputError(f"correct must be true or false, not {str(correct)[:60]!r}")
        seconds = None if time is None else seconds_of(time)
        if exercise := self.bank.find(item, skill):
            self.take_in(RecordedAnswer(exercise, bool(correct), seconds))
        else:
            self.unplaced.append(str(item))

    def probability_correct(
        self, item: str | int | None, *, skill: SkillNames | None = None, now: Moment | None = None
    ) -> float:
        if (exercise := self.bank.find(item, skill)) is None:
            raise InputError(f"the item {item!r} is new, so give its skill")
        items = shortlist([exercise], exercise.skills)
        if met := self.encounters.get(exercise[:2]):
            items.difficulties[0] = met.belief
        outlook = self.outlook(exercise.skills, self.seconds_at(now))
        return float(outlook.prospects(items, np.ones(len(exercise.skills))).chances[0])

    def masteries(self, now: Moment | None = None) -> dict[str, Mastery]:
        skills = list(dict.fromkeys([*self.bank.skills, *self.practice]))
        return self.outlook(skills, self.seconds_at(now)).by_skill()

    def seconds_at(self, now: Moment | None) -> float | None:
        """By default the present, for a learner whose last answer has a date."""
        if now is not None:
            return seconds_of(now)
        return wall_clock.time() if self.history and is_date(self.history[-1].seconds) else None

    def take_in(self, answer: RecordedAnswer) -> float:
        """Gives the chance that the answer had to be right."""
        item, students, step = answer.item, self.bank.students, self._step_at(answer.seconds)
        if self._origin is None and answer.seconds is not None and students.step_seconds:
            self._origin = answer.seconds / students.step_seconds - step
        if (met := self.encounters.get(item[:2])) is None:
            met = self.encounters[item[:2]] = Encounter(np.array(item[2:]))
        belief = self._belief(self._student, item.skills, step)
        belief.row["correct"], belief.row["difficulty"] = answer.correct, item.difficulty
        chance = tracing.take_in(belief, met.belief)

        self.history.append(answer)
        met.attempts, met.turn, self._latest = met.attempts + 1, len(self.history), step
        for skill, revised in zip(item.skills, belief.topics, strict=True):
            own = self.practice.setdefault(skill, Practice(revised))
            own.belief, own.until, own.last = revised, step + 1, answer
            own.attempts, own.right = own.attempts + 1, own.right + answer.correct
        self.engagement, self.fatigue = stages.next_spirits(
            self.engagement, self.fatigue, float(answer.correct), students.boredom, students.tiring
        )
        return chance

    def outlook(self, skills: Sequence[str], seconds: float | None) -> Outlook:
        belief = self._belief(self._student.copy(), skills, self._step_at(seconds))
        idle, thetas = belief.links["elapsed"].copy(), np.zeros((len(skills), 3))
        tracing.fade(belief, thetas)
        before, mean, deviation = thetas.T
        bounds = mean[:, None] + np.outer(deviation, [0, -_DEVIATIONS_IN_95, _DEVIATIONS_IN_95])
        return Outlook(skills, belief, idle, _sigmoid(before), _sigmoid(bounds))

    def _step_at(self, seconds: float | None) -> float:
        step_seconds = self.bank.students.step_seconds
        if seconds is None or self._origin is None or not step_seconds:
            return self._latest + 1
        return max(seconds / step_seconds - self._origin, self._latest)

    def _belief(self, student: Floats, skills: Sequence[str], step: float) -> LearnerBelief:
        belief = tracing.belief_about(student, self.bank.starts(skills))
        belief.row["attention"] = formulas.attention(self.engagement, self.fatigue)
        belief.links["easiest"] = self.bank.levels(skills)[:, formulas.EASY]
        elapsed = belief.links["elapsed"]
        for line, skill in enumerate(skills):
            if own := self.practice.get(skill):
                belief.topics[line] = own.belief
            elapsed[line] = max(step - (own.until if own else 0.0), 0.0)
        return belief
