"""What every request and WebSocket must pass before it reaches a route."""

import secrets
from collections.abc import Collection

from fastapi import FastAPI, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from tutorium.server.load import ShareCapacity
from tutorium.server.mcp import INVALID_REQUEST, PROTOCOL_VERSIONS, rpc_error
from tutorium.server.origins import Sites, is_loopback
from tutorium.server.settings import Settings
from tutorium.server.wire import answer
from tutorium.support.checks import unknown

# Probes cannot send a token, and neither can a browser that is opening the page that asks for it.
OPEN_ROUTES = ("/health", "/docs", "/openapi.json")

_REMEDY = "if that name is yours, start the server with --allowed-hosts NAME"


def add_guards(app: FastAPI, settings: Settings, open_paths: Collection[str]) -> None:
    """Whoever serves `app` beyond the loopback may say so in `app.state.on_network`."""
    app.state.on_network = False
    app.add_middleware(ShareCapacity)
    app.add_middleware(CheckAccess, settings=settings, open_paths=open_paths)


class CheckAccess:
    """Refuses other sites' pages, callers without the token, and unknown versions of MCP."""

    def __init__(self, app: ASGIApp, settings: Settings, open_paths: Collection[str]) -> None:
        self._app, self._token, self._open_paths = app, settings.token, open_paths
        self._sites = Sites(settings.allowed_hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).send_denial_response(refusal)
        else:
            await refusal(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if (origin := self._sites.foreign_origin(headers)) is not None:
            return answer({"detail": f"a page at {origin!r} may not call here; {_REMEDY}"}, 403)
        if self._token is None:  # a rebound page has no token, so with one any name is safe
            host = self._sites.foreign_host(headers, on_network=_on_network(scope))
            if host is not None:
                return answer({"detail": f"this server is not {host!r}; {_REMEDY}"}, 403)
        elif path not in self._open_paths and not _bears(headers, self._token):
            detail = "this server needs its token, as the header Authorization: Bearer TOKEN"
            return answer({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        version = headers.get("mcp-protocol-version")
        if path.endswith("/mcp") and version not in (None, *PROTOCOL_VERSIONS):
            error = unknown("MCP-Protocol-Version", version, PROTOCOL_VERSIONS)
            return answer(rpc_error(INVALID_REQUEST, error), 400)
        return None


def _on_network(scope: Scope) -> bool:
    reached_at, _ = scope.get("server") or ("", None)
    return scope["app"].state.on_network or not is_loopback(reached_at)


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, offered = headers.get("authorization", "").partition(" ")
    same = secrets.compare_digest(offered.strip().encode("latin-1"), token.encode())
    return scheme.lower() == "bearer" and same
