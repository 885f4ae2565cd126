"""What there is to teach: subjects, their topics, and which topics build on which."""

import graphlib
import hashlib
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from tutorium.errors import InputError
from tutorium.support.checks import unknown, validated
from tutorium.support.files import StrPath
from tutorium.support.settings import format_version, read_settings

if TYPE_CHECKING:
    from tutorium.student.population import Population

MAX_SUBJECTS = 100
MAX_TOPICS = 5_000
MAX_PREREQUISITES_A_TOPIC = 100

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]


def name_key(name: str) -> str:
    """Case, spacing, the width of letters and a closing full stop do not make another name."""
    return (
        " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".") or name
    )


class Topic(NamedTuple):
    subject: str
    topic: str

    def __str__(self) -> str:
        return f"{self.subject}.{self.topic}"


@dataclass(frozen=True)
class _Audience:
    """Who learns a curriculum is no part of it, so this is never compared or copied."""

    students: "Population | None" = field(default=None, compare=False, repr=False)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Curriculum(BaseModel):
    """`subjects` maps each subject to its topics, and `prerequisites` a topic to earlier ones.

    A topic is written `subject.topic`, or by its name alone where only one subject has it.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    format: Annotated[int, format_version(1)] = 1
    name: str = "curriculum"
    subjects: dict[
        Name, Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_TOPICS)]
    ] = Field(min_length=1, max_length=MAX_SUBJECTS)
    prerequisites: dict[
        Name, Annotated[tuple[Name, ...], Field(max_length=MAX_PREREQUISITES_A_TOPIC)]
    ] = Field(default_factory=dict, max_length=MAX_TOPICS)
    _audience: _Audience = _Audience()

    @property
    def students(self) -> "Population | None":
        """Those of the population or scenario that this came from, for a tutor to expect."""
        return self._audience.students

    def for_students(self, students: "Population") -> Self:
        copy = self.model_copy()
        copy._audience = _Audience(students)
        return copy

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        """Every topic, in the order of actions and observations."""
        return tuple(
            Topic(subject, topic) for subject, topics in self.subjects.items() for topic in topics
        )

    @cached_property
    def earlier_topics(self) -> tuple[tuple[int, ...], ...]:
        """For each topic, the numbers of its prerequisites."""
        earlier: list[set[int]] = [set() for _ in self.topics]
        for later, names in self.prerequisites.items():
            earlier[self.find(later)].update(self.find(name) for name in names)
        return tuple(tuple(sorted(numbers)) for numbers in earlier)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for curricula with the same topics in the same order."""
        return hashlib.sha256(json.dumps(self.topics).encode()).hexdigest()[:16]

    def number(self, subject: str, topic: str) -> int:
        """The topic's place in `topics`."""
        number = self._numbers.get(Topic(subject, topic))
        if number is not None:
            return number
        if subject not in self.subjects:
            raise unknown("subject", subject, self.subjects)
        error = unknown(f"{subject} topic", topic, self.subjects[subject])
        owners = [name for name, topics in self.subjects.items() if topic in topics]
        raise InputError(f"{error} ({topic} belongs to {owners[0]})") if owners else error

    def find(self, name: str) -> int:
        """The number of the topic written as `name`."""
        numbers = self._spellings.get(name)
        if numbers is None:
            raise unknown("topic", name, self.topics)
        if len(numbers) > 1:
            choices = " or ".join(str(self.topics[number]) for number in numbers)
            raise InputError(f"the topic {name!r} is ambiguous; write {choices}")
        return numbers[0]

    def short_name(self, number: int) -> str:
        """The topic's name, with its subject only where that is needed to find it."""
        topic = self.topics[number]
        return topic.topic if self._spellings[topic.topic] == [number] else str(topic)

    def by_subject(self, values: Iterable[Any]) -> dict[str, dict[str, Any]]:
        """A value for each of `topics`, by subject and topic."""
        remaining = iter(values)
        return {
            subject: dict(zip(topics, remaining, strict=False))
            for subject, topics in self.subjects.items()
        }

    def without_prerequisites(self) -> "Curriculum":
        return Curriculum(name=self.name, subjects=self.subjects)

    @cached_property
    def _numbers(self) -> dict[Topic, int]:
        return {topic: number for number, topic in enumerate(self.topics)}

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        spellings: dict[str, list[int]] = {}
        for number, topic in enumerate(self.topics):
            spellings.setdefault(topic.topic, []).append(number)
        return spellings | {str(topic): [number] for number, topic in enumerate(self.topics)}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.topics) > MAX_TOPICS:
            raise ValueError(f"subjects: {len(self.topics)} topics, and the limit is {MAX_TOPICS}")
        for number, topic in enumerate(self.topics):
            if self._numbers[topic] != number:
                raise ValueError(f"subjects.{topic.subject}: {topic.topic!r} is listed twice")
        try:
            graphlib.TopologicalSorter(dict(enumerate(self.earlier_topics))).prepare()
        except InputError as error:
            raise ValueError(f"prerequisites: {error}") from error
        except graphlib.CycleError as error:
            cycle = " -> ".join(str(self.topics[number]) for number in error.args[1])
            raise ValueError(f"prerequisites: they form a cycle, {cycle}") from error
        return self


def load_curriculum(source: StrPath | Curriculum | None = None) -> Curriculum:
    """The curriculum in a YAML or JSON file, or the bundled one."""
    if source is None:
        return _bundled()
    if isinstance(source, Curriculum):
        return source
    return validated(Curriculum, read_settings(source), source)


@cache
def _bundled() -> Curriculum:
    return load_curriculum(Path(__file__).with_name("curriculum.yaml"))
