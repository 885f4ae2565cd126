"""Choosing a learner's next item."""

from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tutorium.learners import reasons
from tutorium.learners.asking import ask
from tutorium.learners.clock import Moment
from tutorium.learners.item_bank import ItemBank
from tutorium.learners.learner import Learner, Mastery, Outlook
from tutorium.learners.pool import Flags, Pool, PoolItems
from tutorium.learners.tracing import Prospects
from tutorium.student import Population, formulas, load_population
from tutorium.student.state import Floats
from tutorium.support.checks import whole_number
from tutorium.support.files import StrPath
from tutorium.tutors.registry import TutorMaker, checked_tutor, find_tutor

if TYPE_CHECKING:
    from tutorium.fitting import LogFormat

DEFAULT_REPEAT_AFTER = 5
# The model has no memory of single items, so of those that teach nearly as much, a fresh one wins.
_NEARLY = 0.2


@dataclass(frozen=True)
class Recommendation:
    """`item` is None where the log named no items. All three are where nothing is left to give."""

    student: str
    item: str | None
    skill: str | None
    probability_correct: float | None
    masteries: dict[str, Mastery]
    reason: str
    answers: int

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "masteries": {skill: each.estimate for skill, each in self.masteries.items()},
            "intervals": {skill: [each.low, each.high] for skill, each in self.masteries.items()},
        }


class Recommender:
    """Follows real learners with a fitted population, and picks each one's next item.

    `policy` names any tutor, or is its class; by default the item that should teach most is taken.
    `pool` lists the items allowed, or maps each to its skill; by default every fitted one is.
    An item comes again after `repeat_after` other answers, or sooner if no other is allowed.
    With `repeat_after=None` it never does.
    """

    def __init__(
        self,
        students: StrPath | Population,
        *,
        policy: str | TutorMaker | None = None,
        pool: PoolItems | None = None,
        repeat_after: int | None = DEFAULT_REPEAT_AFTER,
    ) -> None:
        self.bank = ItemBank(load_population(students))
        self.pool = Pool.of(self.bank, pool)
        self._set_rules(policy, repeat_after)

    def varied(self, policy: str | TutorMaker | None, repeat_after: int | None) -> Self:
        """The same students and pool, with nothing worked out again."""
        other = copy(self)
        other._set_rules(policy, repeat_after)
        return other

    def _set_rules(self, policy: str | TutorMaker | None, repeat_after: int | None) -> None:
        self.policy = getattr(policy, "__name__", policy)
        self._maker = find_tutor(policy) if isinstance(policy, str) else policy
        if repeat_after is not None:
            repeat_after = whole_number("repeat_after", repeat_after, 0, 10**9)
        self.repeat_after = repeat_after

    def learner(self, name: str = "learner") -> Learner:
        """A new one, who starts as the population's average."""
        return Learner(self.bank, str(name))

    def read_log(self, log: StrPath, log_format: "LogFormat | None" = None) -> dict[str, Learner]:
        """The learners of a log, which is read as the fitted one was. It needs the `fit` extra."""
        from tutorium.learners.class_log import ClassLog

        return {each.name: each for each in ClassLog(self.bank, log, log_format).learners()}

    def next(
        self, learner: Learner, *, now: Moment | None = None, pool: PoolItems | None = None
    ) -> Recommendation:
        """It changes nothing: call `learner.record` with the answer."""
        own = self.pool if pool is None else Pool.of(self.bank, pool)
        return self.choose(learner, learner.seconds_at(now), own)

    def choose(self, learner: Learner, seconds: float | None, pool: Pool) -> Recommendation:
        outlook = learner.outlook(list(dict.fromkeys([*pool.skills, *learner.practice])), seconds)
        items, attempts, since = pool.as_met_by(learner)
        masteries, answers = outlook.by_skill(), len(learner.history)
        wait = np.inf if self.repeat_after is None else self.repeat_after
        if (again := bool(since.max() < wait)) and self.repeat_after is None:
            return Recommendation(
                learner.name, None, None, None, masteries, reasons.NOTHING_LEFT, answers
            )
        allowed = since >= min(wait, since.max())
        prospects = outlook.prospects(items, self._readiness(outlook))
        place, skill = _most_to_gain(prospects, allowed, attempts)
        choice = f"the skill {outlook.skills[skill]} has the most to gain"

        known = [each for each in pool.skills_of(allowed) if each < len(self.bank.skills)]
        if self._maker and known:
            tutor = checked_tutor(str(self.policy), self._maker)
            topic, level = ask(tutor, learner, seconds, known)
            if topic in known:
                own = allowed & pool.practising(topic)
                place, skill = self._at_level(pool, own, topic, level, attempts), topic
                choice = f"The tutor {self.policy} chose the skill {outlook.skills[skill]}"
            else:
                choice = f"The tutor {self.policy} chose a skill with no item allowed, and {choice}"
        chance = float(prospects.chances[place])
        return Recommendation(
            student=learner.name,
            item=pool.items[place].name or None,
            skill=outlook.skills[skill],
            probability_correct=chance,
            masteries=masteries,
            reason=reasons.reason(choice, learner, outlook, skill, chance, again),
            answers=answers,
        )

    def _readiness(self, outlook: Outlook) -> Floats:
        readiness = np.ones(len(outlook.skills))
        for topic, earlier in enumerate(self.bank.curriculum.earlier_topics):
            if earlier:
                readiness[topic] = formulas.readiness(outlook.masteries[earlier, 0].min())
        return readiness

    def _at_level(self, pool: Pool, own: Flags, topic: int, level: int, attempts: Floats) -> int:
        """Of the items at the level, or else nearest to it, the one answered least often."""
        places, [levels] = np.flatnonzero(own), self.bank.levels([self.bank.skills[topic]])
        distances = np.abs(np.array([[pool.items[each].difficulty] for each in places]) - levels)
        levels_off = np.abs(distances.argmin(axis=1) - level)
        return int(places[np.lexsort((distances[:, level], attempts[places], levels_off))[0]])


def _most_to_gain(prospects: Prospects, allowed: Flags, attempts: Floats) -> tuple[int, int]:
    gains = np.where(allowed, prospects.gains, -np.inf)
    best, skill = gains.max(), prospects.focus[gains.argmax()]
    near = np.flatnonzero((prospects.focus == skill) & (gains >= best - _NEARLY * abs(best)))
    return int(near[np.lexsort((-gains[near], attempts[near]))[0]]), int(skill)
