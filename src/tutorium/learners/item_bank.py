"""A population's skills and items, found by the names that a log or a caller gives them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tutorium.errors import InputError
from tutorium.fitting.beliefs import FIRST_TOPIC, TOPIC_SLOTS
from tutorium.fitting.parameters import starting_beliefs
from tutorium.fitting.populations import values_of
from tutorium.student import Population, load_curriculum
from tutorium.student.curriculum import name_key
from tutorium.student.state import Floats
from tutorium.support.checks import listed

Skills = tuple[str, ...]
SkillNames = str | int | Iterable[str | int]


class Exercise(NamedTuple):
    """An item as the fit knows it: by its name, which may be "", and its skills."""

    name: str
    skills: Skills
    difficulty: float
    variance: float  # of what is known about its difficulty


class ItemBank:
    def __init__(self, students: Population) -> None:
        self.students = students
        self.curriculum = load_curriculum(students.curriculum).for_students(students)
        topics = self.curriculum.topics
        self.skills = [self.curriculum.short_name(number) for number in range(len(topics))]
        self.numbers = {skill: number for number, skill in enumerate(self.skills)}
        own = {self.curriculum.find(name): each for name, each in students.topics.items()}

        self._spellings = {name_key(str(topic)): self.skills[n] for n, topic in enumerate(topics)}
        self._spellings |= {name_key(skill): skill for skill in self.skills}
        self._spellings |= {each.skill: self.skills[n] for n, each in own.items() if each.skill}

        # The last topic stands for any that the population lacks.
        in_full = students.model_copy(update={"topics": {str(topics[n]): own[n] for n in own}})
        values, self._levels = values_of(in_full, [*topics, None])
        start = starting_beliefs(values)
        self.student, self._topics = (
            start[:FIRST_TOPIC],
            start[FIRST_TOPIC:].reshape(-1, TOPIC_SLOTS),
        )

        self._items, self._families = (
            {
                (each.name, skills): Exercise(each.name, skills, each.difficulty, each.variance)
                for each in entries
                for skills in [
                    tuple(sorted(self.skills[self.curriculum.find(s)] for s in each.skills))
                ]
            }
            for entries in (students.items, students.item_families)
        )
        self.named: dict[str, list[Exercise]] = {}
        for item in self._items.values():
            if item.name:
                self.named.setdefault(item.name, []).append(item)

    def skill(self, name: str | int, label: str | None = None) -> str:
        """The population's name for a skill. One that it lacks goes by its key."""
        key = name_key(str(name))
        return self._spellings.get(key) or self._spellings.get(name_key(label or "")) or key

    def starts(self, skills: Iterable[str]) -> Floats:
        """The belief about each skill before any answer."""
        return self._topics[[self.numbers.get(skill, -1) for skill in skills]]

    def levels(self, skills: Iterable[str]) -> Floats:
        levels: Floats = self._levels[[self.numbers.get(skill, -1) for skill in skills]]
        return levels

    def exercise(self, name: str, skills: Skills, family: str = "") -> Exercise:
        """A new item is taken for an average one of its family, or else of its skills."""
        if known := self._items.get((name, skills)):
            return known
        if similar := self._families.get((family, skills)):
            return similar._replace(name=name)
        variance = self.students.new_item_variance
        if variance is None:
            variance = float(np.var(self.levels(skills), axis=1).mean())
        return Exercise(name, skills, 0.0, variance)

    def find(self, item: str | int | None, skill: SkillNames | None) -> Exercise | None:
        """None for a new item whose skill is not given."""
        name = "" if item is None else str(item).strip()
        names = [skill] if isinstance(skill, str | int) else list(skill or ())
        if skills := {self.skill(each) for each in names if str(each).strip()}:
            return self.exercise(name, tuple(sorted(skills)))
        if not name:
            raise InputError("name an item, a skill or both")
        known = self.named.get(name, [])
        if len(known) > 1:
            choices = listed([" + ".join(each.skills) for each in known])
            raise InputError(f"several skills have an item {name!r}; say which of {choices}")
        return known[0] if known else None
