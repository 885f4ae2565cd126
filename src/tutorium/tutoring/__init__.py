"""adaptive-tutor-env: what to teach a simulated student next, and how."""

from tutorium.core import Observation
from tutorium.tutoring.actions import Action
from tutorium.tutoring.batch import Batch, Transition
from tutorium.tutoring.episode import Episode
from tutorium.tutoring.scenario import ENVIRONMENT, ENVIRONMENT_VERSION, Scenario
from tutorium.tutoring.tasks import TASKS, Task

__all__ = [
    "ENVIRONMENT",
    "ENVIRONMENT_VERSION",
    "TASKS",
    "Action",
    "Batch",
    "Episode",
    "Observation",
    "Scenario",
    "Task",
    "Transition",
]
