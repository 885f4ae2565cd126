"""Finding a tutor by the name that a user gives."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from tutorium.errors import InputError
from tutorium.support.checks import unknown
from tutorium.tutors.base import Tutor

POLICIES = {
    "random": "tutorium.tutors.baselines:RandomTutor",
    "round-robin": "tutorium.tutors.baselines:RoundRobinTutor",
    "heuristic": "tutorium.tutors.heuristic:HeuristicTutor",
    "mastery": "tutorium.tutors.schedules:MasteryTutor",
    "leitner": "tutorium.tutors.schedules:LeitnerTutor",
    "llm": "tutorium.tutors.llm:LlmTutor",
}


def make_tutor(name: str) -> Tutor:
    """One of `POLICIES`, or a class of the user's, named as `module:Class` or `file.py:Class`."""
    location, colon, class_name = POLICIES.get(name, name).rpartition(":")
    if not (location and colon):
        raise InputError(f"{unknown('policy', name, POLICIES)}, or name a class as module:Class")
    tutor_class = getattr(_import(location), class_name, None)
    if not callable(tutor_class):
        raise InputError(f"{location} has no class {class_name!r}")
    tutor: Tutor = tutor_class()
    if not all(callable(getattr(tutor, method, None)) for method in ("reset", "act")):
        raise InputError(f"{name} needs reset(task, curriculum, seed) and act(observation)")
    return tutor


def _import(location: str) -> Any:
    path = Path(location)
    folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), location)
    # An installed command, unlike `python -m`, does not look in the working folder.
    if not location.startswith("tutorium.") and str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    try:
        return import_module(module)
    except (ImportError, SyntaxError, TypeError) as error:
        raise InputError(f"cannot import {location}: {error}") from error
