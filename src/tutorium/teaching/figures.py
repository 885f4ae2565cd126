"""The numbers of a grade that every integration reports beside the reward."""

from collections.abc import Mapping
from typing import Any

from tutorium.explanation.subjects import METRICS

_FIELDS = (*METRICS, "copy_rate", "composite", "passed")
_GUARD_PREFIX = "guard_"


def figures(grade: Mapping[str, Any]) -> dict[str, float]:
    """From `Grade.to_dict()`. The guards show why a reward is below its composite."""
    guards = {_GUARD_PREFIX + name: value for name, value in grade["guards"].items()}
    return {name: float(grade[name]) for name in _FIELDS} | guards


def figure_names() -> list[str]:
    """The keys of `figures`, for a trainer that must know them before any grade."""
    from tutorium.explanation.guards import GUARDS

    return [*_FIELDS, *(_GUARD_PREFIX + name for name in GUARDS)]
