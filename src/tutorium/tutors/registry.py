"""Finding a tutor by the name that a user gives."""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tutorium.errors import InputError
from tutorium.student import Population, load_population
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath
from tutorium.tutors.base import BatchTutor, Tutor
from tutorium.tutors.trained import TrainedTutor
from tutorium.tutors.weights import SUFFIX, load_weights

POLICIES = {
    "random": "tutorium.tutors.baselines:RandomTutor",
    "round-robin": "tutorium.tutors.baselines:RoundRobinTutor",
    "mastery": "tutorium.tutors.schedules:MasteryTutor",
    "leitner": "tutorium.tutors.schedules:LeitnerTutor",
    "heuristic": "tutorium.tutors.heuristic:HeuristicTutor",
    "planner": "tutorium.tutors.planning.tutor:PlannerTutor",
    "trained": "tutorium.tutors.trained:TrainedTutor",
    "llm": "tutorium.tutors.llm:LlmTutor",
}

TutorMaker = Callable[[], Tutor]


def make_tutor(name: str, students: StrPath | Population | None = None) -> Tutor:
    """One of `POLICIES`, a weights file, or a class named as `module:Class` or `file.py:Class`.

    It expects `students`, or else those whose curriculum `reset` gets.
    """
    tutor = checked_tutor(name, find_tutor(name))
    if students is not None:
        population = load_population(students)
        if isinstance(tutor, BatchTutor):
            tutor.students = population
    return tutor


def checked_tutor(name: str, maker: TutorMaker) -> Tutor:
    tutor = maker()
    if not all(callable(getattr(tutor, method, None)) for method in ("reset", "act")):
        raise InputError(f"{name} needs reset(task, curriculum, seed) and act(observation)")
    return tutor


def find_tutor(name: str) -> TutorMaker:
    """What makes the tutor. It holds a file's weights, so it also works where the file is not."""
    if _names_weights(name):
        return partial(TrainedTutor, weights=load_weights(name))
    location, colon, class_name = POLICIES.get(name, name).rpartition(":")
    if not (location and colon):
        raise InputError(
            f"{unknown('policy', name, POLICIES)}, or name a weights file, "
            "or a class as module:Class or file.py:Class"
        )
    maker: TutorMaker | None = getattr(_import(location), class_name, None)
    if not callable(maker):
        raise InputError(f"{location} has no class {class_name!r}")
    try:
        inspect.signature(maker).bind()
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be made without arguments: {error}") from error
    return maker


def names_a_class(name: str) -> bool:
    return name not in POLICIES and not _names_weights(name)


def _names_weights(name: str) -> bool:
    path = Path(name)
    return (
        name not in POLICIES and path.suffix != ".py" and (path.suffix == SUFFIX or path.is_file())
    )


def _import(location: str) -> Any:
    path = Path(location)
    folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), location)
    # An installed command, unlike `python -m`, does not look in the working folder.
    if not location.startswith("tutorium.") and str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    try:
        imported = import_module(module)
    except (ImportError, SyntaxError, TypeError) as error:
        raise InputError(f"cannot import {location}: {error}") from error
    origin = getattr(imported, "__file__", None)
    if path.suffix == ".py" and Path(origin or "").resolve() != path.resolve():
        raise InputError(f"cannot import {location}: another module is called {module}; rename it")
    return imported
