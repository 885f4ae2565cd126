"""Every environment, by its id. Each is imported only when it is asked for."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TypeVar

from tutorium.core.spec import AnyEnvironment, Environment
from tutorium.errors import InputError
from tutorium.support.checks import unknown

BUNDLED = {
    "adaptive-tutor-env": "tutorium.tutoring.environment:TutoringEnvironment",
    "teaching-env": "tutorium.teaching.environment:TeachingEnvironment",
    "lesson-env": "tutorium.lesson.environment:LessonEnvironment",
    "dialogue-env": "tutorium.dialogue.environment:DialogueEnvironment",
}
ENTRY_POINTS = "tutorium.environments"

Spec = TypeVar("Spec", bound=type[AnyEnvironment])

_registered: dict[str, type[AnyEnvironment]] = {}


def register(spec: Spec) -> Spec:
    """Add an environment for this process. A package does so for good by an entry point."""
    if spec.id in BUNDLED:
        raise InputError(f"there is already an environment called {spec.id}")
    _registered[spec.id] = spec
    return spec


def find_environment(name: str) -> type[AnyEnvironment]:
    if name in _registered:
        return _registered[name]
    if name not in _places():
        raise unknown("environment", name, _places() | _registered)
    try:
        spec = resolve_name(_places()[name])
    except (ImportError, AttributeError) as error:
        raise InputError(f"cannot load the environment {name}: {error}") from error
    if not (isinstance(spec, type) and issubclass(spec, Environment) and spec.id == name):
        raise InputError(f"{_places()[name]} is not an Environment with the id {name}")
    return spec


def environment_ids() -> list[str]:
    """Without importing any."""
    return list(_places() | _registered)


def environments() -> list[type[AnyEnvironment]]:
    """All of them. No two may share a path or a task."""
    specs = [find_environment(name) for name in environment_ids()]
    owners: dict[str, str] = {}
    for spec in specs:
        for claim in (f"path {spec.path or '/'}", *(f"task {task.id}" for task in spec.tasks)):
            if owners.setdefault(claim, spec.id) != spec.id:
                raise InputError(f"{spec.id} and {owners[claim]} both have the {claim}")
    return specs


@cache
def _places() -> dict[str, str]:
    installed = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
    return BUNDLED | {name: place for name, place in installed.items() if name not in BUNDLED}
