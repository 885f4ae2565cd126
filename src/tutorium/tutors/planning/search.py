"""Improving plans by local search: vary each, play the variants out, and keep the best."""

from typing import NamedTuple

import numpy as np

from tutorium.student.compiled import compiled, inlined
from tutorium.student.elementary import exp
from tutorium.student.randomness import Streams, draw_bell, draw_uniform
from tutorium.student.state import Floats
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.state import SCORE
from tutorium.tutors.belief import Picture
from tutorium.tutors.planning.methods import Notes
from tutorium.tutors.planning.mind import STUDENTS, Mind, imagine
from tutorium.tutors.planning.rollouts import OPEN, Topics, plan_lessons, play_out

VARIANTS = 8
_ROWS_AT_ONCE = STUDENTS // VARIANTS
_FIRST_CARE, _CARE_STEP = 0.08, 0.4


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


class Variants(NamedTuple):
    topics: Topics  # [step from now, imagined student]
    care: Floats


def new_variants(horizon: int) -> Variants:
    return Variants(np.zeros((horizon, STUDENTS), np.int32), np.zeros(STUDENTS))


@compiled
def improve(
    mind: Mind,
    notes: Notes,
    variants: Variants,
    plans: Plans,
    picture: Picture,
    step: int,
    rounds: int,
) -> None:
    horizon = plans.topics.shape[1]
    for first in range(0, len(plans.care), _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, len(plans.care) - first)
        for turn in range(rounds):
            for place in range(rows):
                start = place * VARIANTS
                imagine(mind, picture, first + place, step, start, start + VARIANTS)
                _propose(mind, plans, first + place, variants, start, turn)
            care = variants.care[: rows * VARIANTS]
            play_out(mind, notes, variants.topics[:horizon], care)
            scores = mind.state.summary[SCORE, : len(care)]
            for i in range(len(scores)):
                row = first + i // VARIANTS
                if (turn == 0 and i % VARIANTS == 0) or scores[i] > plans.scores[row]:
                    plans.scores[row], plans.care[row] = scores[i], care[i]
                    for ahead in range(horizon):
                        plans.topics[row, ahead] = variants.topics[ahead, i]


@compiled
def first_lessons(
    mind: Mind, notes: Notes, plans: Plans, picture: Picture, step: int, out: Codes
) -> None:
    """Fill `out[part, episode]` with the topic, activity, level and strategy to teach now."""
    for first in range(0, len(plans.care), STUDENTS):
        stop = min(first + STUDENTS, len(plans.care))
        for row in range(first, stop):
            imagine(mind, picture, row, step, row - first, row - first + 1)
        plan_lessons(mind, notes, plans.topics[first:stop, 0], plans.care[first:stop])
        for part in range(len(out)):
            for row in range(first, stop):
                out[part, row] = mind.scratch.plan[part, row - first]


@compiled
def _propose(mind: Mind, plans: Plans, row: int, variants: Variants, start: int, turn: int) -> None:
    """The first turn also plays the plan as it is, since the student has changed."""
    horizon, scored = plans.topics.shape[1], mind.rules.scored_topics
    for variant in range(VARIANTS):
        plan = variants.topics[:horizon, start + variant]
        for ahead in range(horizon):
            plan[ahead] = plans.topics[row, ahead]
        variants.care[start + variant] = plans.care[row]
        if variant == 0 and turn % 8 == 1:
            variants.care[start] *= exp(_CARE_STEP * draw_bell(plans.streams, row))
        elif variant or turn:
            newcomer = scored[_draw_below(len(scored), plans.streams, row)]
            _vary(plan, newcomer, plans.latest[row], plans.streams, row)


@inlined
def _draw_below(count: int, streams: Streams, row: int) -> int:
    return int(draw_uniform(streams, row) * count)


@compiled
def _vary(plan: Topics, newcomer: int, latest: int, streams: Streams, row: int) -> None:
    """One small change. Most concern the next step, or the topic that there is news of."""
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
