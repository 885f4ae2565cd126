"""teaching-env in the older API of verifiers, which prime 0.7.7 runs."""

import asyncio
import json
from collections.abc import Callable

import verifiers as vf
from datasets import Dataset

from tutorium.course import Excerpt
from tutorium.explanation import PASS_MARK
from tutorium.integrations.grading import REWARD_NAME
from tutorium.teaching import ENVIRONMENT, Passages, grade_request, messages_for, versions
from tutorium.teaching.batching import GradeQueue
from tutorium.teaching.figures import figure_names, figures
from tutorium.teaching.passages import gradable


class GradeRubric(vf.Rubric):
    """Grades first, and lets the reward functions only read the result.

    verifiers turns an exception inside a reward function into reward 0. Raised here, it stops
    the run.
    """

    def __init__(self, queue: GradeQueue) -> None:
        super().__init__()
        self._queue = queue
        self.add_reward_func(_reader(REWARD_NAME))
        for name in figure_names():
            self.add_metric(_reader(name))

    async def score_rollout(self, state: vf.State) -> None:
        await self._grade(state)
        await super().score_rollout(state)

    async def score_group(self, states: list[vf.State]) -> None:
        await asyncio.gather(*map(self._grade, states))
        await super().score_group(states)

    async def _grade(self, state: vf.State) -> None:
        reply = self.parser.parse_answer(state["completion"] or []) or ""
        excerpt = Excerpt.model_validate(state["info"]["excerpt"])
        grade = await self._queue.grade(grade_request(excerpt, reply))
        state["info"].update(grade=grade.to_dict(), versions=versions(self._queue.grader))


def _reader(name: str) -> Callable[[vf.State], float]:
    def read(state: vf.State) -> float:
        grade = state["info"]["grade"]
        return float(grade["reward"]) if name == REWARD_NAME else figures(grade)[name]

    read.__name__ = name
    return read


def teaching_environment(course: str | None, queue: GradeQueue) -> vf.Environment:
    # Built on first use: a course with only test rows can still be evaluated.
    return vf.SingleTurnEnv(
        dataset=lambda: _dataset(Passages(course, "train")),
        eval_dataset=lambda: _dataset(Passages(course, "test")),
        rubric=GradeRubric(queue),
        env_id=ENVIRONMENT,
        pass_threshold=PASS_MARK,
    )


def _dataset(passages: Passages) -> Dataset:
    # As JSON, which verifiers decodes, the rows need not all have the same fields.
    return Dataset.from_list(
        [
            {
                "prompt": messages_for(excerpt.text),
                "info": json.dumps({"excerpt": excerpt.to_row()}),
            }
            for excerpt in gradable(passages)
        ]
    )
