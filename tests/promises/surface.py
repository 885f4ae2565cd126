"""The public surface, as one line a promise: what exists, and the manual or an example shows.

`python -m tests.promises.surface` writes surface.txt anew. A line that goes is a broken promise.
"""

import argparse
import ast
import dataclasses
import inspect
import re
import typing
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import gymnasium
from pydantic import BaseModel

from tests.test_docs import PAGES, ROOT, tokens
from tutorium import cli
from tutorium.core import environments
from tutorium.errors import MissingExtraError
from tutorium.explanation import METRICS, SUBJECTS
from tutorium.explanation.options import GraderOptions
from tutorium.server import Settings, create_app
from tutorium.student import PRESETS
from tutorium.tutors import POLICIES

PINNED = Path(__file__).with_name("surface.txt")
# Where a name is looked up that the manual shows without an import.
PACKAGES = (
    "errors core student tutoring explanation explanation.backends explanation.concepts course "
    "teaching lesson tutors evaluation fitting server integrations.gymnasium integrations.openenv "
    "integrations.trl integrations.ray"
)
LITERALS = (type(None), bool, int, float, str)


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def documented():
    pages = [_code_in(page) for page in PAGES if page.name != "architecture.md"]
    examples = [path for path in (ROOT / "examples").rglob("*") if path.suffix in (".py", ".sh")]
    pages += [path.read_text(encoding="utf-8") for path in examples]
    words = set(re.findall(r"[\w-]+", "\n".join(pages)))
    shown = {line for line, word in (*_commands(), *_routes(), *_names()) if word in words}
    return shown | {line for page in pages for line in _python_in(page)}


def _code_in(page):
    parts = (part for token in tokens(page) for part in (token, *(token.children or ())))
    return "\n".join(part.content for part in parts if part.type in ("fence", "code_inline"))


def _python_in(code):
    """The page's names, with those of their members and arguments that it also shows."""
    words = set(re.findall(r"\w+", code))
    words |= {f"{called or used}()" for called, used in re.findall(r"(\w+)\(|\.(\w+)", code)}
    names = set(
        re.findall(r"(?<![+{])\btutorium(?:\.\w+)+", re.sub(r"from \S+ import|\".*?\"", "", code))
    )
    for statement in re.findall(r"from tutorium\S* import (?:\([^)]*\)|.+)", code):
        [found] = ast.parse(statement).body
        names.update(f"{found.module}.{alias.name}" for alias in found.names)
    imported = {name.rpartition(".")[2] for name in names}
    for module in (import_module(f"tutorium.{name}") for name in PACKAGES.split()):
        for name in (words - imported) & set(module.__all__):
            # A plain word, such as a command's name, means a function only where it is called.
            if not name.isalpha() or not name.islower() or re.search(rf"(?<!\.)\b{name}\(", code):
                names.add(f"{module.__name__}.{name}")
                imported.add(name)
    for name in names:
        yield name
        with suppress(MissingExtraError):
            module, _, last = name.rpartition(".")
            owner = import_module(module)
            if hasattr(owner, last) or not find_spec(name):  # else it names a whole module
                yield from _parts(name, getattr(owner, last), words)


def _parts(name, value, words):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value, words)
        result = inspect.signature(value).return_annotation
        # What a call gives back is used, though the manual may never name its class.
        if _is_ours(result):
            yield from (f"result: {result.__name__}.{member}" for member in _members(result, words))
    elif _is_ours(value):
        if not _fields(value):
            yield from _parameters(name, value.__init__, words)
        for member in _members(value, words):
            yield f"{name}.{member}"
            if member not in _fields(value):
                yield from _parts(f"{name}.{member}", getattr(value, member), words)


def _members(cls, words):
    """A method is shown only by a call or after a dot: its bare name may be some field's."""
    yield from (field for field in _fields(cls) if field in words)
    for base in filter(_is_ours, cls.__mro__):
        for member, found in vars(base).items():
            is_method = inspect.isfunction(found) or isinstance(found, classmethod | staticmethod)
            is_property = isinstance(found, property | cached_property)
            is_shown = (is_method and f"{member}()" in words) or (is_property and member in words)
            if is_shown and not member.startswith("_"):
                yield member


def _is_ours(value):
    is_class = inspect.isclass(value) and typing.get_origin(value) is None
    return is_class and value.__module__.startswith("tutorium")


def _fields(cls):
    if issubclass(cls, BaseModel):
        return list(cls.model_fields)
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return getattr(cls, "_fields", ())


def _parameters(name, function, words):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        is_positional = parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        if parameter.name in words or (is_positional and parameter.default is parameter.empty):
            default = f"={parameter.default!r}" if isinstance(parameter.default, LITERALS) else ""
            yield f"{name}({parameter.name}{default}{f' at {position}' * is_positional})"


# Each of these gives its lines, with the word by which the manual shows one.


def _commands():
    for command in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"tutorium.cli.{command.replace('-', '_')}").add_arguments(parser)
        yield f"tutorium {command}", command
        for action in parser._actions:
            yield from ((f"tutorium {command} {flag}", flag) for flag in action.option_strings)


def _routes():
    root = create_app(Settings())
    mounted = {route.path: route.app for route in root.routes if _has_openapi(route)}
    for prefix, app in ({"": root} | mounted).items():
        for path, methods in app.openapi()["paths"].items():
            word = re.sub(r"/\{.*", "", path).rpartition("/")[2] or "GET"
            yield from ((f"{method.upper()} {prefix}{path}", word) for method in methods)


def _has_openapi(route):
    return hasattr(getattr(route, "app", None), "openapi")


def _names():
    ids = [spec.id for spec in gymnasium.registry.values() if "tutorium" in str(spec.entry_point)]
    kinds = {
        "environment": [spec.id for spec in environments()],
        "task": [task.id for spec in environments() for task in spec.tasks],
        "policy": POLICIES,
        "students": PRESETS,
        "metric": METRICS,
        "subject": SUBJECTS,
        "gymnasium": ids,
        "grader option": GraderOptions.model_fields,
        **{f"choice of {spec.id}": spec.choices() for spec in environments()},
    }
    return ((f"{kind}: {name}", name) for kind, names in kinds.items() for name in names)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(documented())), "utf-8")
