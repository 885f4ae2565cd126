"""`--task`, and a flag for each choice of its environment."""

import argparse

from pydantic.fields import FieldInfo

from tutorium.cli import options as shared
from tutorium.cli.model_options import GRADER_FIELDS
from tutorium.core import environments
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.errors import InputError
from tutorium.support.checks import unknown


def add_choices(parser: argparse.ArgumentParser) -> None:
    shared.add_fields(parser.add_argument_group("the task's choices"), _all_flags())


def chosen(options: argparse.Namespace) -> tuple[type[AnyEnvironment], Json]:
    """The environment of `--task`, and its choices. One that is not given is None."""
    owners = specs()
    if options.task not in owners:
        raise unknown("task", options.task, owners)
    spec, flags = owners[options.task], _flags(owners[options.task])
    for flag in _all_flags().keys() - flags.keys():
        if getattr(options, flag) is not None:
            tasks = ", ".join(task for task, other in owners.items() if flag in _flags(other))
            raise InputError(f"--{flag.replace('_', '-')} is for the tasks {tasks}")
    choices = {name: getattr(options, flag, None) for flag, name in flags.items()}
    choices["task_id"] = options.task
    return spec, choices


def specs() -> dict[str, type[AnyEnvironment]]:
    return {task.id: spec for spec in environments() for task in spec.tasks}


def _flags(spec: type[AnyEnvironment]) -> dict[str, str]:
    """The name of the choice that each flag sets."""
    choices = spec.choices().items()
    return {
        shared.flag_of(field).name or name: name for name, field in choices if name != "task_id"
    }


def _all_flags() -> dict[str, FieldInfo]:
    """Environments share a flag of one name, which the first of them describes."""
    fields: dict[str, FieldInfo] = {}
    for spec in environments():
        for flag, name in _flags(spec).items():
            if flag not in GRADER_FIELDS:
                fields.setdefault(flag, spec.choices()[name])
    return fields
