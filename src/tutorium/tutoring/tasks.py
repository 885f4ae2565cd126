"""The tasks. A score is a weighted sum of the measures in `measures.py`, clipped to [0, 1]."""

from collections.abc import Mapping
from dataclasses import dataclass

from tutorium.student import Curriculum
from tutorium.support.checks import unknown


@dataclass(frozen=True)
class Task:
    id: str
    difficulty: str
    description: str
    steps_a_topic: float
    weights: Mapping[str, float]
    success_threshold: float
    first_subject_only: bool = False
    topics: tuple[int, ...] | None = None  # the scored topics' numbers, where they are fixed
    students: str = "standard"
    bundled_prerequisites: bool = False
    hidden: bool = False

    def scored_topics(self, curriculum: Curriculum) -> tuple[int, ...]:
        if self.topics is not None:
            return self.topics
        first_subject = next(iter(curriculum.subjects.values()))
        return tuple(range(len(first_subject if self.first_subject_only else curriculum.topics)))


TASKS = {
    task.id: task
    for task in (
        Task(
            id="single_subject_mastery",
            difficulty="easy",
            description="Raise the mean mastery of the first subject's topics, with a bonus once "
            "every one of them is at 0.60 or more.",
            steps_a_topic=4.0,
            weights={"mean_mastery": 1.0, "all_topics_secure": 0.05},
            success_threshold=0.60,
            first_subject_only=True,
        ),
        Task(
            id="multi_subject_balance",
            difficulty="medium",
            description="Raise mastery over all topics while keeping the subjects level.",
            steps_a_topic=2.0,
            weights={"mean_mastery": 0.60, "balance": 0.40},
            success_threshold=0.55,
        ),
        Task(
            id="long_term_retention",
            difficulty="hard",
            description="Raise mastery, lift the weakest subject, and end with every topic at 60% "
            "or more of its peak.",
            steps_a_topic=3.2,
            weights={"mean_mastery": 0.40, "min_subject_mastery": 0.20, "retention_rate": 0.40},
            success_threshold=0.60,
        ),
        Task(
            id="hidden_student",
            difficulty="hard",
            description="Teach a student whose state is hidden, from the answers alone, for a "
            "test on every topic some time after the last step.",
            steps_a_topic=3.2,
            weights={"delayed_test": 1.0},
            success_threshold=0.50,
            students="mixed",
            bundled_prerequisites=True,
            hidden=True,
        ),
        Task(
            id="knowledge_gaps",
            difficulty="hard",
            description="Find out from the answers which topics a hidden student does not know "
            "yet, and teach those for a later test. There is no time to teach every topic.",
            steps_a_topic=4.0,
            weights={"delayed_test": 1.0},
            success_threshold=0.75,
            students="uneven",
            hidden=True,
        ),
    )
}
DEFAULT_TASK = "single_subject_mastery"


def get_task(task: str | Task) -> Task:
    if isinstance(task, Task):
        return task
    if not isinstance(task, str) or task not in TASKS:
        raise unknown("task", task, TASKS)
    return TASKS[task]
