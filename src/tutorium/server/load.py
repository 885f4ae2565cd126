"""Who is calling, and how much of the server's memory the requests in progress may hold."""

from contextvars import ContextVar

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tutorium.server.failures import BusyError
from tutorium.support.files import MEGABYTE

MAX_HELD_BYTES = 512 * MEGABYTE
# A body as small as a step's is never refused for the size of others.
_SMALL_BYTES = 64 * 1024

client_address: ContextVar[str] = ContextVar("client_address", default="")


class ShareCapacity:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address, _ = scope.get("client") or ("", None)
        client_address.set(address)
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if more := len(message.get("body", b"")):
                if size + more > _SMALL_BYTES and self._held + more > MAX_HELD_BYTES:
                    while message.get("more_body"):  # or the client may not get to read why
                        message = await receive()
                    raise BusyError("the server holds too many large requests; try again later")
                size += more
                self._held += more
            return message

        try:
            await self._app(scope, counted, send)
        finally:
            self._held -= size
