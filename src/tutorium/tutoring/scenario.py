"""Everything that is fixed before an episode starts."""

import numpy as np

from tutorium.errors import InputError
from tutorium.student import Curriculum, Population, load_curriculum, load_population
from tutorium.support.checks import unknown, whole_number
from tutorium.support.files import StrPath
from tutorium.tutoring.actions import METHODS
from tutorium.tutoring.rewards import REWARDS
from tutorium.tutoring.state import MEASURES, RULES, Rules
from tutorium.tutoring.tasks import DEFAULT_TASK, Task, get_task
from tutorium.tutoring.vectors import vector_layout

ENVIRONMENT = "adaptive-tutor-env"
ENVIRONMENT_VERSION = "v0"
MAX_STEPS = 30_000
TEST_DELAY_SHARE = 0.25


class Scenario:
    """A task, with its students, curriculum, budget and reward.

    `students` is a preset's name, a file or a `Population`; the task names its default.
    `curriculum` is a file or a `Curriculum`; by default the population's, or else the bundled one.
    `max_steps` by default grows with the number of topics that the task scores.
    `reward` is "composite" or "aligned".
    """

    def __init__(
        self,
        task: str | Task = DEFAULT_TASK,
        *,
        students: StrPath | Population | None = None,
        curriculum: StrPath | Curriculum | None = None,
        max_steps: int | None = None,
        reward: str = "composite",
    ) -> None:
        if reward not in REWARDS:
            raise unknown("reward", reward, REWARDS)
        self.task = get_task(task)
        self.reward = reward
        self.students = load_population(self.task.students if students is None else students)
        chosen = self.students.curriculum if curriculum is None else curriculum
        self.curriculum = load_curriculum(chosen)
        if chosen is None and not self.task.bundled_prerequisites:
            self.curriculum = self.curriculum.without_prerequisites()
        self.curriculum = self.curriculum.for_students(self.students)
        self.scored_topics = self.task.scored_topics(self.curriculum)
        if max_steps is None:
            steps = self.task.steps_a_topic * self.students.budget_scale * len(self.scored_topics)
            max_steps = min(max(round(steps), 1), MAX_STEPS)
        self.max_steps = whole_number("max_steps", max_steps, 1, MAX_STEPS)

        self.action_count = len(self.curriculum.topics) * METHODS
        self.layout = vector_layout(self.curriculum, self.task.hidden)
        self.vector_size: int = self.layout["budget_used"].stop
        self.parameters = self.students.parameters(self.curriculum)
        self.rules = self._rules()

    def settings(self) -> dict[str, object]:
        """What a report says was run."""
        return {
            "students": self.students.name,
            "curriculum": self.curriculum.name,
            "max_steps": self.max_steps,
            "reward": self.reward,
        }

    def _rules(self) -> Rules:
        for name in self.task.weights:
            if name not in MEASURES:
                raise unknown("measure", name, MEASURES)
        topics = range(len(self.curriculum.topics))
        if not self.scored_topics or any(topic not in topics for topic in self.scored_topics):
            raise InputError(f"the task {self.task.id} scores topics that the curriculum lacks")
        settings = (
            [self.task.weights.get(name, 0.0) for name in MEASURES],
            round(TEST_DELAY_SHARE * self.max_steps),
            self.max_steps,
            self.reward == "aligned",
            self.task.hidden,
        )
        sizes = [len(topics) for topics in self.curriculum.subjects.values()]
        return Rules(
            settings=np.array([settings], RULES),
            subject_starts=np.cumsum([0, *sizes], dtype=np.int32),
            scored_topics=np.unique(np.array(self.scored_topics, np.int32)),
        )
