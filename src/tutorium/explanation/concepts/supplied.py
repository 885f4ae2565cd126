"""Checks on a graph that the user supplies."""

import reprlib
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from tutorium.errors import InputError
from tutorium.explanation.concepts.constants import MAX_CONCEPTS, MAX_NAME_LENGTH, MAX_PREREQUISITES
from tutorium.explanation.concepts.mentions import identity
from tutorium.support.checks import unknown


def checked_concepts(concepts: Sequence[str]) -> list[str]:
    """The names without stray spaces or exact repeats."""
    _check_list("concepts", concepts, MAX_CONCEPTS)
    return list(dict.fromkeys(_checked_name(name) for name in concepts))


def checked_prerequisites(prerequisites: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """The pairs, each of two usable names."""
    _check_list("prerequisites", prerequisites, MAX_PREREQUISITES)
    pairs = []
    for pair in prerequisites:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"a prerequisite is a pair [earlier, later], not {reprlib.repr(pair)}")
        pairs.append((_checked_name(pair[0]), _checked_name(pair[1])))
    return pairs


def resolved(pairs: list[tuple[str, str]], concepts: Sequence[str]) -> list[tuple[str, str]]:
    """The pairs in the spelling of `concepts`; an unknown name or a cycle is an error."""
    names = {identity(name): name for name in reversed(concepts)}

    def concept(name: str) -> str:
        if name in concepts:
            return name
        if identity(name) not in names:
            raise unknown("concept in prerequisites", name, concepts)
        return names[identity(name)]

    edges = list(dict.fromkeys((concept(earlier), concept(later)) for earlier, later in pairs))
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for earlier, later in edges:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        raise InputError(f"prerequisites have a cycle: {' -> '.join(error.args[1])}") from None
    return edges


def _check_list(what: str, items: object, limit: int) -> None:
    if not isinstance(items, list | tuple):
        raise InputError(f"{what} must be a list, not {reprlib.repr(items)}")
    if len(items) > limit:
        raise InputError(f"{len(items):,} {what} are more than the limit of {limit:,}")


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(f"a concept must be text, not {reprlib.repr(name)}")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"the concept {reprlib.repr(name)} is longer than {MAX_NAME_LENGTH} characters"
        )
    if not any(letter.isprintable() and not letter.isspace() for letter in name):
        raise InputError("a concept is empty; give it a name or leave it out")
    return " ".join(name.split())
