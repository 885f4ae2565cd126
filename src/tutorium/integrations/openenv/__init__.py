"""Typed clients for a Tutorium server. They do not need the `openenv` package."""

from tutorium.integrations.openenv.client import (
    Client,
    ServerError,
    TeachingClient,
    TutoringClient,
)
from tutorium.integrations.openenv.models import (
    Result,
    Score,
    State,
    TaskDescriptor,
    TeachingObservation,
    TutoringObservation,
)

__all__ = [
    "Client",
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
