"""Typed clients for a Tutorium server. They do not need the `openenv` package."""

from tutorium.integrations.openenv.client import (
    Client,
    LessonClient,
    ServerError,
    TeachingClient,
    TutoringClient,
)

__all__ = ["Client", "LessonClient", "ServerError", "TeachingClient", "TutoringClient"]
