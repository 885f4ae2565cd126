"""A population: the distribution from which each episode draws its student."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from tutorium.errors import InputError
from tutorium.student.curriculum import Curriculum, load_curriculum
from tutorium.student.state import TOPIC, TRAITS, Parameters
from tutorium.support.checks import unknown, validated
from tutorium.support.files import MEGABYTE, StrPath
from tutorium.support.settings import format_version, read_settings

FORMAT = 2
ITEM_FIELDS = ("items", "item_families", "new_item_variance")
MAX_BYTES = 1_000 * MEGABYTE  # of JSON, which may hold an item for each row of a log


def _ascending(levels: tuple[float, float, float]) -> tuple[float, float, float]:
    if list(levels) != sorted(levels):
        raise ValueError("must run from easy to hard")
    return levels


Logit = Annotated[float, Field(ge=-10, le=10)]
Spread = Annotated[float, Field(ge=0, le=5)]
Multiplier = Annotated[float, Field(ge=0, le=100)]
Difficulties = Annotated[tuple[Logit, Logit, Logit], AfterValidator(_ascending)]

_STRICT = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _left_out_unless_given(default: Any, **bounds: Any) -> Any:
    """So that a population of format 1 is still written as it was read."""
    return Field(default, exclude_if=lambda value: value == default, **bounds)


class FittedItem(BaseModel):
    """An exercise of the log: what is known of its difficulty is normal with this `variance`."""

    model_config = _STRICT | ConfigDict(coerce_numbers_to_str=True)

    name: str
    skills: tuple[str, ...] = Field(min_length=1)
    difficulty: float = Field(0.0, ge=-100, le=100)
    variance: float = Field(0.0, ge=0, le=10_000)


class TopicParameters(BaseModel):
    """Where one topic departs from the population's values."""

    model_config = _STRICT

    initial_ability: Logit | None = None
    learning_rate: Multiplier = 1.0
    spread: Multiplier = 1.0  # of `topic_spread` and `learning_noise`
    difficulties: Difficulties | None = None
    skill: str | None = _left_out_unless_given(None)  # its id in the log, if not its name


class Population(BaseModel):
    """The defaults are the standard student. docs/students.md explains each field."""

    model_config = _STRICT

    format: Annotated[int, format_version(FORMAT)] = 1
    name: str = "custom"
    description: str = ""

    discrimination: float = Field(1.7, gt=0, le=10)
    difficulties: Difficulties = (-1.0, 0.0, 1.5)
    initial_ability: Logit = -1.85
    ability_spread: Spread = 0.0
    topic_spread: Spread = 0.45

    learning_rate: Multiplier = 1.0
    learning_spread: Spread = 0.0
    learning_noise: Spread = 0.0  # in ability, of what one step teaches
    miss_learning: float = Field(0.85, ge=0, le=10)
    zone_width: float = Field(1.5, gt=0, le=100)
    confusion: float = Field(0.25, ge=0, le=1)

    memory: float | None = Field(100.0, ge=1)  # τ in steps; None never forgets
    memory_spread: Spread = 0.0
    # The share of what was known before any teaching that can be forgotten.
    untaught_forgetting: float = Field(1.0, ge=0, le=1)

    # Good and bad spells, which sway answers and leave mastery alone.
    form_spread: Spread = 0.0
    form_persistence: float = Field(0.0, ge=0, lt=1)

    initial_engagement: float = Field(0.85, ge=0, le=1)
    boredom: Multiplier = 1.0
    tiring: Multiplier = 1.0

    curriculum: Curriculum | None = None
    topics: dict[str, TopicParameters] = Field(default_factory=dict)
    step_seconds: float | None = Field(None, gt=0)
    budget_scale: float = Field(1.0, gt=0, le=100)
    assumed: tuple[str, ...] = ()
    provenance: dict[str, Any] = Field(default_factory=dict)

    # For real learners. The simulator has only each topic's three levels.
    items: tuple[FittedItem, ...] = _left_out_unless_given(())
    item_families: tuple[FittedItem, ...] = _left_out_unless_given(())  # a new item of each
    new_item_variance: float | None = _left_out_unless_given(None, ge=0, le=10_000)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.assumed:
            if name not in Population.model_fields:
                raise ValueError(f"assumed: {unknown('parameter', name, Population.model_fields)}")
        if self.curriculum is not None:
            self._by_number(self.curriculum)
        for skill in {skill for item in self.items + self.item_families for skill in item.skills}:
            try:
                load_curriculum(self.curriculum).find(skill)
            except InputError as error:
                raise ValueError(f"items: {error}") from error
        return self._owning_curriculum()

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        return super().model_copy(update=update, deep=deep)._owning_curriculum()

    def _owning_curriculum(self) -> Self:
        if self.curriculum is not None:
            self.__dict__["curriculum"] = self.curriculum.for_students(self)
        return self

    def to_json(self) -> str:
        """Indented, but with one line an item."""
        lists = {name: items for name in ITEM_FIELDS[:2] if (items := getattr(self, name))}
        text = self.model_dump_json(indent=2, exclude=set(lists)).removesuffix("\n}")
        for name, items in lists.items():
            lines = ",\n    ".join(item.model_dump_json() for item in items)
            text += f',\n  "{name}": [\n    {lines}\n  ]'
        return text + "\n}\n"

    @property
    def forgetting_rate(self) -> float:
        return 0.0 if self.memory is None else 1.0 / self.memory

    def parameters(self, curriculum: Curriculum) -> Parameters:
        traits = np.array([tuple(getattr(self, name) for name in TRAITS.names or ())], TRAITS)
        topics = np.zeros(len(curriculum.topics), TOPIC)
        own_values, usual = self._by_number(curriculum), TopicParameters()
        prerequisites: list[int] = []
        for number, earlier in enumerate(curriculum.earlier_topics):
            own = own_values.get(number, usual)
            topics[number] = (
                self.initial_ability if own.initial_ability is None else own.initial_ability,
                own.learning_rate,
                own.spread,
                own.difficulties or self.difficulties,
                len(prerequisites),
                len(prerequisites) + len(earlier),
            )
            prerequisites += earlier
        return Parameters(traits, topics, np.array(prerequisites, np.int32))

    def _by_number(self, curriculum: Curriculum) -> dict[int, TopicParameters]:
        try:
            return {curriculum.find(name): own for name, own in self.topics.items()}
        except InputError as error:
            raise InputError(
                f"topics: the students {self.name!r} do not fit the curriculum: {error}"
            ) from error


PRESETS = {
    population.name: population
    for population in (
        Population(name="standard", description="beginners who differ only in what they know"),
        Population(
            name="mixed",
            description="a real classroom's range of prior knowledge, speed and memory",
            initial_ability=-0.9,
            ability_spread=0.7,
            topic_spread=1.5,
            learning_spread=0.25,
            memory=200.0,
            memory_spread=0.3,
        ),
        Population(
            name="struggling",
            description="start lower, learn slowly, and only from well-pitched work",
            initial_ability=-2.3,
            learning_rate=0.65,
            learning_spread=0.2,
            zone_width=1.1,
            miss_learning=0.6,
        ),
        Population(
            name="forgetful",
            description="learn quickly and forget three times as fast",
            learning_rate=1.2,
            memory=33.0,
            memory_spread=0.2,
        ),
        Population(
            name="restless",
            description="tire and lose interest quickly",
            initial_engagement=0.6,
            boredom=1.8,
            tiring=2.0,
        ),
        Population(
            name="advanced",
            description="already know half of the material, and keep it",
            initial_ability=0.2,
            ability_spread=0.4,
            topic_spread=0.8,
            learning_rate=1.2,
            memory=250.0,
        ),
        Population(
            name="uneven",
            description="each knows about half of the topics well, and the rest hardly at all",
            discrimination=2.0,
            initial_ability=0.5,
            ability_spread=0.5,
            topic_spread=5.0,
            learning_rate=0.65,
            learning_spread=0.25,
            miss_learning=0.5,
            zone_width=1.0,
            memory=1000.0,
            memory_spread=0.3,
            untaught_forgetting=0.1,
            boredom=0.5,
        ),
    )
}


def load_population(source: StrPath | Population) -> Population:
    """A preset by its name, or the population in a JSON or YAML file."""
    if isinstance(source, Population):
        return source
    if isinstance(source, str) and source in PRESETS:
        return PRESETS[source]
    if not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{unknown('students', str(source), PRESETS)}, or name a file")
    settings = read_settings(source, max_json_bytes=MAX_BYTES)
    if isinstance(settings, dict):
        settings.setdefault("name", Path(source).stem)
    return validated(Population, settings, source)
