"""The environment's name and version, which every result carries."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tutorium.explanation import Grader

ENVIRONMENT = "teaching-env"
ENVIRONMENT_VERSION = "v0"


def versions(grader: "Grader") -> dict[str, Any]:
    """Everything that a result of this environment depends on."""
    return {**grader.versions(), "environment": f"{ENVIRONMENT}-{ENVIRONMENT_VERSION}"}
