"""What a course's prerequisites mean for the order of teaching."""

import graphlib

import numpy as np

from tutorium.student import Curriculum
from tutorium.student.state import Floats
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes


def course_order(scenario: Scenario) -> Codes:
    """The scored topics, each after its prerequisites."""
    scored = set(scenario.scored_topics)
    return np.array([topic for topic in _in_order(scenario.curriculum) if topic in scored])


def topics_built_on(scenario: Scenario) -> Floats:
    """For each topic, how many scored topics need it, directly or not."""
    earlier, scored = scenario.curriculum.earlier_topics, set(scenario.scored_topics)
    needed_by = [0] * len(earlier)  # a bit for each scored topic
    for topic in reversed(_in_order(scenario.curriculum)):
        with_itself = needed_by[topic] | (topic in scored) << topic
        for prerequisite in earlier[topic]:
            needed_by[prerequisite] |= with_itself
    return np.array([bits.bit_count() for bits in needed_by], float)


def _in_order(curriculum: Curriculum) -> list[int]:
    earlier = curriculum.earlier_topics
    sorter = graphlib.TopologicalSorter[int](dict.fromkeys(range(len(earlier)), ()))
    for topic, prerequisites in enumerate(earlier):
        sorter.add(topic, *prerequisites)
    return list(sorter.static_order())
