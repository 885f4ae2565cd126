"""Asking a hosted model for one JSON object, and again if its reply is of no use."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from tutorium.errors import ModelError
from tutorium.support.chat import ChatModel, Messages

ATTEMPTS = 3

Value = TypeVar("Value")


def usable_reply(
    chat: ChatModel,
    messages: Messages,
    read: Callable[[str], Value],
    failure: Callable[[Exception], ModelError],
) -> Value:
    """What `read` makes of the first answer that it does not refuse with a `ValueError`."""
    for _ in range(ATTEMPTS):
        answer = chat.complete(messages).answer
        try:
            return read(answer)
        except (ValueError, RecursionError) as error:
            cause = error
    raise failure(cause)


def object_in(answer: str, **options: Any) -> Any:
    """Inside any prose or code fence. The options are those of `json.loads`."""
    return json.loads(answer[answer.find("{") : answer.rfind("}") + 1], **options)
