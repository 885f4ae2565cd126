"""Which skill of a curriculum each passage teaches, by the meaning of both."""

import re
from functools import cached_property
from pathlib import PurePath
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, field_validator

from tutorium.course.excerpt import Excerpt, canonical_topic
from tutorium.errors import InputError
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.backends.protocols import Floats
from tutorium.student import Curriculum, Population, Topic, load_curriculum, load_population
from tutorium.student.curriculum import name_key
from tutorium.support.checks import listed, unknown, validated
from tutorium.support.files import StrPath
from tutorium.support.settings import read_settings

# Cosines, set on the bundled course. A match below the second, or that close to the next best
# skill, is marked for review.
LEAST_SIMILARITY, SURE_SIMILARITY, SURE_LEAD = 0.25, 0.35, 0.05
NO_SKILL = "none"
_WORD = re.compile(r"[^\W\d_]{3}")


class SkillMatch(NamedTuple):
    """`skill` is None where none fits. `other` is the best skill that was not taken."""

    id: str
    title: str
    skill: str | None
    by: Literal["correction", "name", "meaning"]
    similarity: float | None = None
    other: str | None = None
    doubtful: bool = False


class Corrections(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    passages: dict[str, str | None] = {}  # by id, title, heading or file
    skills: dict[str, str] = {}  # what each is about

    @field_validator("passages", "skills", mode="before")
    @classmethod
    def _may_be_left_empty(cls, entries: object) -> object:
        return entries or {}


def _key(name: str) -> str:
    return canonical_topic(name_key(name))


def _meaning(topic: Topic, with_subject: bool) -> str | None:
    """A number or a code has none. A subject tells `networks` of computers from those of nerves."""
    if topic.topic.isascii() and not _WORD.search(topic.topic):
        return None
    return (topic.topic + f" ({topic.subject})" * with_subject).replace("_", " ")


class SkillMatcher:
    """A correction decides; else a topic or title that names a skill; else meaning."""

    def __init__(
        self,
        curriculum: Curriculum,
        corrections: StrPath | None = None,
        models: Models | None = None,
    ) -> None:
        self._models = models or load_models()
        self.skills = [curriculum.short_name(n) for n in range(len(curriculum.topics))]
        self.matches: list[SkillMatch] = []
        self._named = {
            _key(name): skill
            for topic, skill in zip(curriculum.topics, self.skills, strict=True)
            for name in (str(topic), skill)
        }
        self._source = corrections
        given = Corrections()
        if corrections is not None:
            given = validated(Corrections, read_settings(corrections), corrections)
        self._corrected = {_key(name): self._skill(skill) for name, skill in given.passages.items()}
        self._unused = {_key(name): name for name in given.passages}
        self._meanings = {
            skill: meaning
            for skill, topic in zip(self.skills, curriculum.topics, strict=True)
            if (meaning := _meaning(topic, with_subject=len(curriculum.subjects) > 1))
        }
        for name, meaning in given.skills.items():
            if skill := self._skill(name):
                self._meanings[skill] = meaning
        if not self._meanings and not self._corrected:
            raise InputError(
                f"the skills' names ({listed(self.skills)}) do not say what they are about. "
                f"Say it in a file for --corrections, as in skills: {{{self.skills[0]}: fractions}}"
            )

    @classmethod
    def of(
        cls,
        students: StrPath | Population | None,
        curriculum: StrPath | Curriculum | None,
        corrections: StrPath | None,
        models: Models | None = None,
    ) -> "SkillMatcher":
        if students is None and curriculum is None:
            raise InputError("--corrections needs --students or --curriculum")
        own = None if students is None else load_population(students).curriculum
        return cls(load_curriculum(own if curriculum is None else curriculum), corrections, models)

    def labelled(self, excerpt: Excerpt) -> Excerpt:
        """With its skill as its topic. One that fits none keeps what it had."""
        self.matches.append(match := self._match(excerpt))
        if match.skill is None and match.by != "correction":
            return excerpt
        return excerpt.model_copy(update={"topic": canonical_topic(match.skill or NO_SKILL)})

    def check_corrections(self) -> None:
        """After the last passage: a misspelt correction must not pass for an applied one."""
        if self._unused:
            raise InputError(
                f"{self._source}: passages: no passage has the id, title, heading or file "
                f"{listed(list(self._unused.values()))}"
            )

    def _skill(self, name: str | None) -> str | None:
        skill = self._named.get(_key(name or NO_SKILL))
        if skill is None and _key(name or NO_SKILL) != NO_SKILL:
            raise InputError(f"{self._source}: {unknown('skill', name, [*self.skills, NO_SKILL])}")
        return skill

    def _match(self, excerpt: Excerpt) -> SkillMatch:
        origin, about = excerpt.origin, (excerpt.id, excerpt.title)
        places = []
        if origin:
            file = PurePath(origin.file)
            places = [origin.heading or "", origin.file, file.name, file.stem]
        keys = [_key(name) for name in (*about, *places) if name]
        if corrected := [key for key in keys if key in self._corrected]:
            for key in corrected:
                self._unused.pop(key, None)
            return SkillMatch(*about, self._corrected[corrected[0]], "correction")
        # A title such as "2" or "A" numbers a section, and does not name the skill of that code.
        names = [_key(excerpt.topic or ""), *filter(_WORD.search, keys[1:])]
        if skill := next((self._named[name] for name in names if name in self._named), None):
            return SkillMatch(*about, skill, "name")
        if not self._meanings:
            return SkillMatch(*about, None, "meaning")

        text = ". ".join(filter(None, (excerpt.topic, excerpt.title, excerpt.text)))
        similarities = self._vectors @ self._models.embedder.embed([text])[0]
        skills, order = list(self._meanings), np.argsort(-similarities, kind="stable")[:2]
        (best, most), *rest = ((skills[n], round(float(similarities[n]), 3)) for n in order)
        if most < LEAST_SIMILARITY:
            return SkillMatch(*about, None, "meaning", most, best, doubtful=True)
        other, next_most = rest[0] if rest else (None, -1.0)
        doubtful = most < SURE_SIMILARITY or most - next_most < SURE_LEAD
        return SkillMatch(*about, best, "meaning", most, other, doubtful)

    @cached_property
    def _vectors(self) -> Floats:
        return self._models.embedder.embed(list(self._meanings.values()))
