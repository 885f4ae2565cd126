"""Improving plans by local search: vary each, play the variants out, and keep the best."""

from typing import NamedTuple

import numpy as np

from tutorium.student.compiled import compiled, inlined
from tutorium.student.exp_log import exp
from tutorium.student.randomness import Streams, draw_bell, draw_uniform
from tutorium.student.state import Floats
from tutorium.tutoring import Scenario
from tutorium.tutoring.actions import Codes, encode
from tutorium.tutoring.state import SCORE
from tutorium.tutors.belief import Picture
from tutorium.tutors.planning.imagined_students import STUDENTS, imagine, new_imagined_students
from tutorium.tutors.planning.methods import new_notes
from tutorium.tutors.planning.rollouts import OPEN, Topics, play_out
from tutorium.tutors.prerequisites import topics_built_on

VARIANTS = 8
_FIRST_CARE, _CARE_STEP = 0.08, 0.4
_TURNS_A_CARE_STEP = 8


class Plans(NamedTuple):
    """One plan an episode, with a random stream of its own for varying it."""

    topics: Topics  # [episode, step from now]
    care: Floats  # see `choose_methods`
    latest: Topics  # the topic taught last, or OPEN: the one that the tutor has news of
    scores: Floats
    streams: Streams

    @classmethod
    def blank(cls, streams: Streams, horizon: int) -> "Plans":
        size = len(streams)
        topics, latest = np.full((size, horizon), OPEN, np.int32), np.full(size, OPEN, np.int32)
        return cls(topics, np.full(size, _FIRST_CARE), latest, np.zeros(size), streams)

    def moved_on(self, horizon: int) -> "Plans":
        """The plans once their first lesson has been taught."""
        topics = np.pad(self.topics[:, 1:], ((0, 0), (0, 1)), constant_values=OPEN)
        return self._replace(topics=topics[:, :horizon].copy(), latest=self.topics[:, 0].copy())


class Search:
    def __init__(self, scenario: Scenario) -> None:
        hidden = scenario.task.hidden
        self._imagined = new_imagined_students(scenario)
        # Two guesses at a hidden mastery rank plans well enough. The real lesson gets more.
        self._rough, self._fine = new_notes(2 if hidden else 1), new_notes(9 if hidden else 1)
        needed = np.flatnonzero(topics_built_on(scenario))
        self._worth_teaching = np.union1d(scenario.scored_topics, needed).astype(np.int32)

    def improve(self, plans: Plans, picture: Picture, step: int, rounds: int) -> None:
        imagined, horizon = self._imagined, plans.topics.shape[1]
        for first in range(0, len(plans.care), STUDENTS // VARIANTS):
            rows = np.arange(first, min(first + STUDENTS // VARIANTS, len(plans.care)))
            count = len(rows) * VARIANTS
            topics, care = np.empty((horizon, count), np.int32), np.empty(count)
            for turn in range(rounds):
                imagine(imagined, picture, step, rows, VARIANTS)
                _propose(plans, rows, self._worth_teaching, turn, topics, care)
                play_out(imagined, self._rough, topics, care)
                _keep_best(plans, rows, imagined.state.summary[SCORE], turn, topics, care)

    def first_lessons(self, plans: Plans, picture: Picture, step: int) -> Codes:
        codes = []
        for first in range(0, len(plans.care), STUDENTS):
            rows = np.arange(first, min(first + STUDENTS, len(plans.care)))
            imagine(self._imagined, picture, step, rows, 1)
            topics = plans.topics[rows, 0][None]
            play_out(self._imagined, self._fine, topics, plans.care[rows])
            plans.topics[rows, 0] = topics[0]
            codes.append(encode(*self._imagined.plan[:, : len(rows)].astype(np.int64)))
        return np.concatenate(codes)


@compiled
def _propose(
    plans: Plans, rows: Codes, choices: Topics, turn: int, topics: Topics, care: Floats
) -> None:
    """Fill `topics` and `care` with variants. The first turn also replays each plan as it is."""
    for i in range(len(care)):
        row, variant = rows[i // VARIANTS], i % VARIANTS
        for ahead in range(len(topics)):
            topics[ahead, i] = plans.topics[row, ahead]
        care[i] = plans.care[row]
        if variant == 0 and turn % _TURNS_A_CARE_STEP == 1:
            care[i] *= exp(_CARE_STEP * draw_bell(plans.streams, row))
        elif variant or turn:
            newcomer = choices[_draw_below(len(choices), plans.streams, row)]
            _vary(topics[:, i], newcomer, plans.latest[row], plans.streams, row)


@compiled
def _keep_best(
    plans: Plans, rows: Codes, scores: Floats, turn: int, topics: Topics, care: Floats
) -> None:
    for i in range(len(care)):
        row = rows[i // VARIANTS]
        if (turn == 0 and i % VARIANTS == 0) or scores[i] > plans.scores[row]:
            plans.scores[row], plans.care[row] = scores[i], care[i]
            for ahead in range(len(topics)):
                plans.topics[row, ahead] = topics[ahead, i]


@inlined
def _draw_below(count: int, streams: Streams, row: int) -> int:
    return int(draw_uniform(streams, row) * count)


@compiled
def _vary(plan: Topics, newcomer: int, latest: int, streams: Streams, row: int) -> None:
    """One small change. Most concern the next step, or the topic that there is news of.

    The shares are first guesses. What matters is that every kind of change comes up.
    """
    here, there = _draw_below(len(plan), streams, row), _draw_below(len(plan), streams, row)
    focus, kind = draw_uniform(streams, row), draw_uniform(streams, row)
    if focus < 0.12:
        here = 0
    elif focus < 0.3:
        there = 0
    elif focus < 0.45 and latest != OPEN:
        newcomer, kind = latest, 0.6 + 0.4 * kind
    elif focus < 0.6:
        here = _next_lesson_on(plan, latest, here)

    if kind < 0.2:
        plan[here], plan[there] = plan[there], plan[here]
    elif kind < 0.3:
        _exchange_topics(plan, plan[here], plan[there])
    elif kind < 0.6:
        _move(plan, here, there, plan[here])
    elif kind < 0.85:
        _move(plan, here, there, newcomer)
    else:
        plan[there] = newcomer


@inlined
def _next_lesson_on(plan: Topics, topic: int, start: int) -> int:
    for ahead in range(len(plan)):
        if plan[(start + ahead) % len(plan)] == topic:
            return (start + ahead) % len(plan)
    return start


@inlined
def _exchange_topics(plan: Topics, one: int, other: int) -> None:
    for ahead in range(len(plan)):
        topic = plan[ahead]
        plan[ahead] = other if topic == one else one if topic == other else topic


@inlined
def _move(plan: Topics, source: int, target: int, topic: int) -> None:
    """Drop the lesson at `source`, and close up so that one on `topic` fits at `target`."""
    direction = 1 if target > source else -1
    for ahead in range(source, target, direction):
        plan[ahead] = plan[ahead + direction]
    plan[target] = topic
