"""OpenEnv's WebSocket protocol. No error ends a connection: its client would reconnect to a fresh
episode without a word."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from pydantic_core import to_json

from tutorium.core import StepResult
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import SESSION_HEADER, Json
from tutorium.errors import InputError
from tutorium.server.failures import UnknownSessionError, UnknownTypeError, failure_of
from tutorium.server.mcp import PARSE_ERROR, SERVER_ERROR, Mcp, rpc_error
from tutorium.server.sessions import Session, SessionStore
from tutorium.server.wire import MAX_REQUEST_BYTES, parse, require_within
from tutorium.support.checks import unknown

MESSAGE_TYPES = ("reset", "step", "state", "close", "mcp")


class Connection:
    """Joins the session that the client names, or else owns one from its first message on."""

    def __init__(
        self, socket: WebSocket, environment: AnyEnvironment, sessions: SessionStore, mcp: Mcp
    ) -> None:
        self._socket, self._environment, self._sessions = socket, environment, sessions
        self._mcp = mcp
        self._session_id = socket.query_params.get("session_id", socket.headers.get(SESSION_HEADER))
        self._owner = self._session_id is None
        self._closing = False

    async def serve(self, reply_to: Callable[[bytes], Awaitable[Json | None]]) -> None:
        try:
            with suppress(WebSocketDisconnect):
                await self._socket.accept()
                while not self._closing:
                    event = await self._socket.receive()
                    if event["type"] == "websocket.disconnect":
                        return
                    reply = await reply_to(event.get("bytes") or (event.get("text") or "").encode())
                    if reply is not None:
                        await self._socket.send_text(to_json(reply).decode())
                await self._socket.close()
        finally:
            if self._owner and self._session_id is not None:
                self._sessions.close(self._session_id)

    async def reply_to_openenv(self, data: bytes) -> Json | None:
        try:
            return await self._dispatch(_message(data))
        except Exception as error:
            failure = failure_of(error)
            return {"type": "error", "data": {"message": failure.message, "code": failure.code}}

    async def reply_to_mcp(self, data: bytes) -> Json | None:
        try:
            message = _message(data)
        except InputError as error:
            return rpc_error(PARSE_ERROR, error)
        try:
            return await self._mcp.reply(message, self._opened())
        except Exception as error:
            return rpc_error(SERVER_ERROR, error)

    async def _dispatch(self, message: object) -> Json | None:
        if not isinstance(message, dict):
            raise InputError('a message is a JSON object: {"type": ..., "data": ...}')
        kind, data = message.get("type"), message.get("data")
        match kind:
            case "step":
                return _observation(await self._session().step(data))
            case "reset":
                return _observation(await self._renewed().reset(data))
            case "state":
                return {"type": "state", "data": self._session().state()}
            case "mcp":
                reply = await self._mcp.reply(data, self._opened())
                return reply and {"type": "mcp", "data": reply}
            case "close":
                self._closing = True
                return None
        raise UnknownTypeError(unknown("message type", kind, MESSAGE_TYPES))

    def _opened(self) -> str:
        if self._session_id is None:
            self._session_id = self._sessions.open(self._environment)
        return self._session_id

    def _session(self) -> Session:
        return self._sessions.find(self._environment, self._opened())

    def _renewed(self) -> Session:
        """A reset asks for a fresh episode anyway, so it may replace an expired session."""
        try:
            return self._session()
        except UnknownSessionError:
            if not self._owner:
                raise
            self._session_id = self._sessions.open(self._environment)
            return self._session()


def _message(data: bytes) -> object:
    require_within(len(data), MAX_REQUEST_BYTES)
    return parse(data)


def _observation(result: StepResult) -> Json:
    observation, reward, done, info = result
    data = {"observation": observation, "reward": reward, "done": done, "metadata": info}
    return {"type": "observation", "data": data}


def add_sockets(
    app: FastAPI, environment: AnyEnvironment, sessions: SessionStore, mcp: Mcp
) -> None:
    @app.websocket("/ws")
    async def play(socket: WebSocket) -> None:
        connection = Connection(socket, environment, sessions, mcp)
        await connection.serve(connection.reply_to_openenv)

    @app.websocket("/mcp")
    async def call_tools(socket: WebSocket) -> None:
        connection = Connection(socket, environment, sessions, mcp)
        await connection.serve(connection.reply_to_mcp)
