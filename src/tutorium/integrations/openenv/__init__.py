"""Typed clients for a Tutorium server. They do not need the `openenv` package."""

from tutorium.integrations.openenv.client import (
    Client,
    LessonClient,
    ServerError,
    TeachingClient,
    TutoringClient,
)
from tutorium.integrations.openenv.models import (
    LessonObservation,
    Result,
    Score,
    State,
    TaskDescriptor,
    TeachingObservation,
    TutoringObservation,
)

__all__ = [
    "Client",
    "LessonClient",
    "LessonObservation",
    "Result",
    "Score",
    "ServerError",
    "State",
    "TaskDescriptor",
    "TeachingClient",
    "TeachingObservation",
    "TutoringClient",
    "TutoringObservation",
]
