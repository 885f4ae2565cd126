"""Fitted values as a `Population`, and back."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tutorium.errors import InputError
from tutorium.fitting.budget import budget_scale
from tutorium.fitting.parameters import Values
from tutorium.student import Curriculum, Population, Topic, TopicParameters
from tutorium.student.curriculum import MAX_SUBJECTS, MAX_TOPICS, name_key
from tutorium.student.state import Floats

ONLY_SUBJECT = "course"
LONGEST_NAME = 120
LARGEST_LOGIT = 10.0
SAME_IN_BOTH = (
    "initial_ability",
    "ability_spread",
    "topic_spread",
    "learning_rate",
    "learning_spread",
    "learning_noise",
    "miss_learning",
    "zone_width",
    "confusion",
    "form_spread",
)


def name_topics(
    skills: Sequence[str], labels: Mapping[str, str], subjects: Mapping[str, str]
) -> list[Topic]:
    """A topic for each skill, under a name that no other has."""
    if len(skills) > MAX_TOPICS:
        raise InputError(
            f"the log has {len(skills):,} skills, and a curriculum holds {MAX_TOPICS:,} topics. "
            "Is --skill-column right?"
        )
    topics: dict[str, Topic] = {}
    for skill in skills:
        subject = subjects.get(skill, ONLY_SUBJECT)[:LONGEST_NAME].strip()
        topic, copy = Topic(subject, name := labels[skill][:LONGEST_NAME].strip()), 1
        while str(topic) in topics:
            topic = Topic(subject, f"{name} ({(copy := copy + 1)})")
        topics[str(topic)] = topic
    if len({topic.subject for topic in topics.values()}) > MAX_SUBJECTS:
        raise InputError(f"--subject-column names more subjects than the limit of {MAX_SUBJECTS}")
    return list(topics.values())


def _counting_order(topic: Topic) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.casefold()) for part in topic]


def population_of(
    values: Values,
    topics: Sequence[Topic],
    levels: Floats | None,
    skills: Sequence[str],
    **fields: Any,
) -> Population:
    """Without `levels`, the standard student's stand in. `skills` are the log's keys."""
    subjects: dict[str, list[str]] = {}
    for topic in sorted(topics, key=_counting_order):
        subjects.setdefault(topic.subject, []).append(topic.topic)
    if levels is not None:
        levels = levels.clip(-LARGEST_LOGIT, LARGEST_LOGIT)
        fields["difficulties"] = levels.mean(axis=0).tolist()
    rate = values.shared["forgetting"]
    population = Population(
        **{name: values.shared[name] for name in SAME_IN_BOTH},
        discrimination=values.discrimination,
        form_persistence=math.exp(-1 / values.shared["form_span"]),
        memory=1 / rate if rate else None,
        untaught_forgetting=values.shared["untaught_forgetting"] if rate else 1.0,
        curriculum=Curriculum.model_validate({"name": fields["name"], "subjects": subjects}),
        topics={
            str(topic): TopicParameters(
                initial_ability=values.initial_abilities[number],
                learning_rate=values.learning_rates[number],
                spread=values.spreads[number],
                difficulties=None if levels is None else levels[number].tolist(),
                skill=None if skills[number] == name_key(topic.topic) else skills[number],
            )
            for number, topic in enumerate(topics)
        },
        **fields,
    )
    return population.model_copy(update={"budget_scale": budget_scale(population)})


def values_of(population: Population, topics: Sequence[Topic | None]) -> tuple[Values, Floats]:
    """The values and levels of `topics`. `None` stands for a topic that the population lacks."""
    usual = TopicParameters()
    own = [population.topics.get(str(topic), usual) for topic in topics]
    shared = {name: getattr(population, name) for name in SAME_IN_BOTH}
    shared["forgetting"] = population.forgetting_rate
    shared["untaught_forgetting"] = population.untaught_forgetting
    shared["form_span"] = -1 / math.log(max(population.form_persistence, 1e-300))
    abilities = [topic.initial_ability for topic in own]
    values = Values(
        shared,
        np.array([population.initial_ability if each is None else each for each in abilities]),
        np.array([topic.learning_rate for topic in own]),
        np.array([topic.spread for topic in own]),
        population.discrimination,
    )
    return values, np.array([topic.difficulties or population.difficulties for topic in own])
