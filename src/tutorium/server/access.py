"""The optional bearer token."""

import secrets
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from tutorium.server.wire import answer

# Probes cannot send a token, and neither can a browser that is opening the page that asks for it.
OPEN_ROUTES = ("/health", "/docs", "/openapi.json")


class RequireToken:
    """Refuses every request and WebSocket without the token, except on `open_paths`."""

    def __init__(self, app: ASGIApp, token: str, open_paths: Collection[str]) -> None:
        self._app, self._token, self._open_paths = app, token.encode(), open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(scope):
            await self._app(scope, receive, send)
            return
        refusal = answer(
            {"detail": "this server needs its token, as the header Authorization: Bearer TOKEN"},
            401,
            {"WWW-Authenticate": "Bearer"},
        )
        if scope["type"] == "websocket":
            await WebSocket(scope, receive, send).send_denial_response(refusal)
        else:
            await refusal(scope, receive, send)

    def _admits(self, scope: Scope) -> bool:
        if scope["path"].removeprefix(scope.get("root_path", "")) in self._open_paths:
            return True
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        offered = token.strip().encode("latin-1")
        return scheme.lower() == "bearer" and secrets.compare_digest(offered, self._token)
