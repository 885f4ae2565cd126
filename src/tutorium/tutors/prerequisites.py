"""What a course's prerequisites mean for the order of teaching."""

import graphlib

import numpy as np

from tutorium.student.state import Floats
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes


def course_order(scenario: Scenario) -> Codes:
    """The scored topics, each after its prerequisites."""
    earlier, scored = scenario.curriculum.earlier_topics, set(scenario.scored_topics)
    sorter = graphlib.TopologicalSorter[int](dict.fromkeys(range(len(earlier)), ()))
    for topic, prerequisites in enumerate(earlier):
        sorter.add(topic, *prerequisites)
    return np.array([topic for topic in sorter.static_order() if topic in scored])


def topics_built_on(scenario: Scenario) -> Floats:
    """For each topic, how many scored topics need it, directly or not."""
    earlier, counts = scenario.curriculum.earlier_topics, np.zeros(len(scenario.curriculum.topics))
    for topic in scenario.scored_topics:
        needed, newest = set[int](), set(earlier[topic])
        while newest:
            needed |= newest
            newest = {number for later in newest for number in earlier[later]} - needed
        counts[list(needed)] += 1
    return counts
