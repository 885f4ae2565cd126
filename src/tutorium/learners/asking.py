"""A tutor of adaptive-tutor-env, asked about a real learner."""

import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from tutorium.errors import InputError, ModelError
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.learners.item_bank import ItemBank
from tutorium.learners.learner import Learner, RecordedAnswer
from tutorium.student.formulas import HIGHEST_MASTERY, LOWEST_MASTERY
from tutorium.tutoring import TASKS, Action, Observation, Task
from tutorium.tutoring.actions import as_action, encode
from tutorium.tutoring.scenario import MAX_STEPS
from tutorium.tutoring.state import HISTORY
from tutorium.tutors import BatchTutor, Tutor, UnusableReplyError

_TASK = TASKS["hidden_student"]
# Answers, waits and the steps to come must together fit the simulator's clock.
_LONGEST = MAX_STEPS // 2


def ask(
    tutor: Tutor, learner: Learner, seconds: float | None, topics: list[int]
) -> tuple[int, int]:
    """The number of the tutor's topic, and its level. `topics` are those that it should aim at."""
    bank, history = learner.bank, learner.history[-_LONGEST:]
    to_come = round(_TASK.steps_a_topic * bank.students.budget_scale * len(topics))
    budget = len(history) + min(max(to_come, 1), _LONGEST)
    task: Any = _TASK.id
    if isinstance(tutor, BatchTutor):
        task = _task_for(tutor, topics)
    tutor.reset(task, bank.curriculum, zlib.crc32(learner.name.encode(errors="replace")))
    try:
        if getattr(tutor, "needs_history", True):
            earlier = Learner(bank, learner.name)
            for answer in history:
                tutor.act(_observation(earlier, answer.seconds, budget))
                earlier.take_in(answer)
        action = as_action(tutor.act(_observation(learner, seconds, budget)))
        return bank.curriculum.number(action.subject, action.topic), action.difficulty
    except UnusableReplyError as error:
        raise ModelError(f"for {learner.name}: {error}") from error
    except InputError as error:
        raise InputError(f"{type(tutor).__name__}, for {learner.name}: {error}") from error


def _task_for(tutor: BatchTutor, topics: list[int]) -> Task:
    return replace(_TASK, topics=tuple(topics), hidden=not tutor.reads_masteries)


def level_of(bank: ItemBank, skill: str, difficulty: float) -> int:
    return int(np.abs(bank.levels([skill])[0] - difficulty).argmin())


def _observation(learner: Learner, seconds: float | None, budget: int) -> Observation:
    """The fields of every task: the answers themselves, and the masteries that they suggest."""
    bank, last = learner.bank, learner.history[-1] if learner.history else None
    outlook = learner.outlook(bank.skills, seconds)
    estimates = outlook.masteries[:, 0].clip(LOWEST_MASTERY, HIGHEST_MASTERY).tolist()
    waits = np.minimum(outlook.idle.round(), _LONGEST).astype(int).tolist()
    fields = dict(
        zip(HISTORY, zip(*(_record(learner, s) for s in bank.skills), strict=True), strict=True)
    )
    by_topic = {
        name: bank.curriculum.by_subject(values)
        for name, values in (
            fields | {"masteries": estimates, "time_since_last_visit": waits}
        ).items()
    }
    action = _as_action(bank, last) if last else None
    return by_topic | {
        "task_id": _TASK.id,
        "step": min(len(learner.history), _LONGEST),
        "max_steps": budget,
        "subject_masteries": {
            subject: sum(own.values()) / len(own) for subject, own in by_topic["masteries"].items()
        },
        "overall_mastery": sum(estimates) / len(estimates),
        "engagement": learner.engagement,
        "fatigue": learner.fatigue,
        "last_action": action,
        "last_correct": last.correct if last and action else None,
    }


def _record(learner: Learner, skill: str) -> tuple[int, int, int, int]:
    """In the order of `HISTORY`."""
    own = learner.practice.get(skill)
    if own is None or own.last is None:
        return 0, 0, 0, 0
    level = level_of(learner.bank, skill, own.last.item.difficulty)
    return own.attempts, own.right, 1 if own.last.correct else -1, level


def _as_action(bank: ItemBank, answer: RecordedAnswer) -> dict[str, Any] | None:
    """A lesson has one topic, so an answer of several skills stands for its first."""
    skill = next((skill for skill in answer.item.skills if skill in bank.numbers), None)
    if skill is None:
        return None
    level = level_of(bank, skill, answer.item.difficulty)
    code = encode(bank.numbers[skill], ACTIVITY, level, STRATEGY)
    return Action.from_code(code, bank.curriculum).model_dump()
