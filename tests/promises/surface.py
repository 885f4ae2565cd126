"""The public surface as one line a promise, so that an addition never changes an old line.

`python -m tests.promises.surface` adds what is new to surface.txt. It removes nothing.
"""

import argparse
import dataclasses
import inspect
from functools import cached_property
from importlib import import_module
from pathlib import Path

import gymnasium
from pydantic import BaseModel

from tutorium import cli
from tutorium.explanation import METRICS, SUBJECTS
from tutorium.server import Settings, create_app
from tutorium.student import PRESETS
from tutorium.tutoring import TASKS
from tutorium.tutors import POLICIES

PINNED = Path(__file__).with_name("surface.txt")
PACKAGES = (
    "student tutoring explanation explanation.backends course teaching lesson tutors evaluation "
    "fitting server errors integrations.gymnasium integrations.openenv integrations.trl "
    "integrations.ray"
)
LITERALS = (type(None), bool, int, float, str)


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def offered():
    modules = ["tutorium", *(f"tutorium.{name}" for name in PACKAGES.split())]
    lines = {*_commands(), *_routes(), *_names()}
    for module in map(import_module, modules):
        for name in module.__all__:
            lines.update(_python(f"{module.__name__}.{name}", getattr(module, name)))
    return lines


def _python(name, value):
    yield name
    if not getattr(value, "__module__", "").startswith("tutorium"):
        return
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value)
    elif inspect.isclass(value):
        yield from (f"{name}.{field}" for field in _fields(value))
        ours = [base for base in value.__mro__ if base.__module__.startswith("tutorium")]
        for member, found in (item for base in ours for item in vars(base).items()):
            if member == "__init__" and found is value.__init__ and not _fields(value):
                yield from _parameters(name, found)
            elif not member.startswith(("_", "model_")) and _is_offered(found):
                yield from _python(f"{name}.{member}", getattr(value, member))


def _is_offered(member):
    kinds = property | cached_property | classmethod | staticmethod
    is_code = inspect.isfunction(member) or isinstance(member, kinds)
    return is_code and "Not public" not in (member.__doc__ or "")


def _fields(cls):
    if issubclass(cls, BaseModel):
        return list(cls.model_fields)
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls) if not field.name.startswith("_")]
    return getattr(cls, "_fields", ())


def _parameters(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        place = f" at {position}" if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({parameter.name}{place})"
        if isinstance(parameter.default, LITERALS):
            yield f"{name}({parameter.name}={parameter.default!r})"


def _commands():
    for command in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"tutorium.cli.{command}").add_arguments(parser)
        for action in parser._actions:
            for flag in action.option_strings or [action.dest.upper()]:
                yield f"tutorium {command} {flag}"


def _routes():
    root = create_app(Settings())
    mounted = {route.path: route.app for route in root.routes if _has_openapi(route)}
    for prefix, app in ({"": root} | mounted).items():
        for path, methods in app.openapi()["paths"].items():
            yield from (f"{method.upper()} {prefix}{path}" for method in methods)


def _has_openapi(route):
    return hasattr(getattr(route, "app", None), "openapi")


def _names():
    ids = [spec.id for spec in gymnasium.registry.values() if "tutorium" in str(spec.entry_point)]
    kinds = {
        "task": TASKS,
        "policy": POLICIES,
        "students": PRESETS,
        "metric": METRICS,
        "subject": SUBJECTS,
        "gymnasium": ids,
    }
    return (f"{kind}: {name}" for kind, names in kinds.items() for name in names)


if __name__ == "__main__":
    PINNED.touch()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | offered())), "utf-8")
