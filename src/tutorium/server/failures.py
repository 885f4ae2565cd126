"""How each error looks on the wire, whichever protocol carries it."""

import logging
from typing import NamedTuple

from pydantic import BaseModel, Field

from tutorium.errors import EpisodeStateError, InputError, TutoriumError

logger = logging.getLogger("tutorium.server")


class MalformedJsonError(InputError):
    """The body or message is not JSON."""


class UnknownTypeError(InputError):
    """A WebSocket message of a type that the protocol lacks."""


class TooLargeError(InputError):
    """The body or message is past its limit."""


class UnknownSessionError(InputError):
    """The session has expired, was closed, or never existed."""


class BusyError(TutoriumError):
    """There is no room now; the same request may succeed later."""


class Refusal(BaseModel):
    detail: str = Field(description="the cause, and the valid choices")


class Failure(NamedTuple):
    status: int  # for HTTP
    code: str  # for the WebSocket: one of OpenEnv's
    message: str


# The first match wins, so subclasses come before their bases.
_KINDS = (
    (MalformedJsonError, 400, "INVALID_JSON"),
    (UnknownTypeError, 422, "UNKNOWN_TYPE"),
    (TooLargeError, 413, "VALIDATION_ERROR"),
    (UnknownSessionError, 404, "SESSION_ERROR"),
    (EpisodeStateError, 409, "EXECUTION_ERROR"),
    (InputError, 422, "VALIDATION_ERROR"),
    (BusyError, 429, "CAPACITY_REACHED"),
    (TutoriumError, 503, "EXECUTION_ERROR"),
)


def failure_of(error: Exception) -> Failure:
    for kind, status, code in _KINDS:
        if isinstance(error, kind):
            if status >= 500:
                logger.error("%s", error)
            return Failure(status, code, str(error))
    logger.error("a request failed", exc_info=error)
    return Failure(500, "EXECUTION_ERROR", "the server failed; its log has the cause")
