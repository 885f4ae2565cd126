"""Every environment as a task of Inspect, such as `tutorium/teaching`.

Inspect imports this at each start, through an entry point, so an environment loads only when its
task is asked for.
"""

from typing import Any

from inspect_ai import Task, task

from tutorium.core.registry import environment_ids

_NAMES = {"adaptive-tutor-env": "tutoring"}


def task_name(environment: str) -> str:
    return _NAMES.get(environment, environment.removesuffix("-env"))


def _register(environment: str) -> None:
    @task(name=task_name(environment))
    def play(episodes: int | None = None, seed: int = 0, **choices: Any) -> Task:
        from tutorium.integrations.inspect.tasks import task_of

        return task_of(environment, episodes, seed, choices)


for _environment in environment_ids():
    _register(_environment)
