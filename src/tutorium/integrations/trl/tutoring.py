"""adaptive-tutor-env for TRL: an `environment_factory` class, and its dataset of students."""

import json
import os
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tutorium.errors import InputError
from tutorium.integrations.trl.rows import seeded_episodes
from tutorium.support.files import StrPath
from tutorium.tutoring import Episode, Observation, Scenario
from tutorium.tutoring.tasks import DEFAULT_TASK, SPLIT_SEEDS
from tutorium.tutors import prompts

if TYPE_CHECKING:
    from datasets import Dataset

_HOW_TO_PLAY = (
    "Call teach once a step, until the episode is over. Steps that you leave unused pass untaught."
)


def tutoring_dataset(
    task: str = DEFAULT_TASK,
    episodes: int = 1000,
    *,
    seed: int = SPLIT_SEEDS["train"].start,
    students: StrPath | None = None,
    curriculum: StrPath | None = None,
    max_steps: int | None = None,
) -> "Dataset":
    """One row a student, for `TutoringEnv`; row `i` has the seed `seed + i`.

    The other arguments are those of `Scenario`. Each row carries them, so the datasets of several
    tasks can be concatenated.
    """
    settings = json.dumps(
        {"task": task, "students": students, "curriculum": curriculum, "max_steps": max_steps},
        default=os.fspath,
    )
    scenario = _scenario(settings)
    rules = [
        prompts.instructions(scenario.task),
        prompts.describe_prerequisites(scenario.curriculum),
    ]
    system = "\n".join([*filter(None, rules), _HOW_TO_PLAY])
    return seeded_episodes(system, seed, episodes, scenario=settings)


@lru_cache(maxsize=64)
def _scenario(settings: str) -> Scenario:
    return Scenario(**json.loads(settings))


class TutoringEnv:
    """Pass the class as `environment_factory`, with a `tutoring_dataset`.

    TRL offers every public method but `reset` and `get_reward` to the model as a tool.
    """

    _episode: Episode

    def reset(self, seed: int | None = None, scenario: str = "{}", **_: Any) -> str:
        """Start the row's episode, and describe the student."""
        if seed is None:
            raise InputError(
                "each row needs a seed, so that a group's completions teach the same student; "
                "train on tutoring_dataset()"
            )
        self._episode = Episode(_scenario(scenario), seed)
        return prompts.describe_observation(self._episode.observation())

    def teach(
        self, subject: str, topic: str, activity_type: int, difficulty: int, strategy: int
    ) -> str:
        """Teach one topic for one step.

        Args:
            subject: The subject.
            topic: A topic of that subject.
            activity_type: 0 video, 1 practice, 2 quiz, 3 revision.
            difficulty: 0 easy, 1 medium, 2 hard.
            strategy: 0 introduce, 1 reinforce, 2 spaced repetition.
        """
        # An invalid call raises and changes nothing. TRL shows the model the message.
        result = self._episode.step(
            {
                "subject": subject,
                "topic": topic,
                "activity_type": activity_type,
                "difficulty": difficulty,
                "strategy": strategy,
            }
        )
        if result.done:
            return "The episode is over."
        return prompts.describe_observation(_around(result.observation, subject))

    def get_reward(self) -> float:
        """The task's score, after any steps that the model left have passed untaught."""
        return self._episode.abandon()


def _around(observation: Observation, subject: str) -> Observation:
    """Only the subject just taught: a tool's results count against the completion's length."""
    visits = observation["time_since_last_visit"]
    return observation | {"time_since_last_visit": {subject: visits[subject]}}
