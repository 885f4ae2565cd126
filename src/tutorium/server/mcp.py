"""The Model Context Protocol: an environment's actions as tools, over JSON-RPC."""

from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, StrictInt
from pydantic_core import to_json

from tutorium import __version__
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import SESSION_HEADER, Json
from tutorium.errors import EpisodeStateError, InputError
from tutorium.server.failures import MalformedJsonError, failure_of
from tutorium.server.sessions import Session, SessionStore
from tutorium.server.wire import answer, documented_body, read_json
from tutorium.support.checks import unknown, validated

MCP_SESSION_HEADER = "Mcp-Session-Id"
PROTOCOL_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26")

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
SERVER_ERROR = -32000


class Call(BaseModel):
    jsonrpc: Literal["2.0"]
    method: str = Field(examples=["tools/list"])
    params: Json | None = None
    id: str | StrictInt | None = None


class CallParameters(BaseModel):
    """The parameters of all our methods together. `session_id` is OpenEnv's addition."""

    session_id: str | None = None
    name: str = ""
    arguments: Json | None = None
    protocol_version: str = Field("", alias="protocolVersion")


def rpc_error(code: int, error: Exception, call_id: str | int | None = None) -> Json:
    message = failure_of(error).message
    return {"jsonrpc": "2.0", "id": call_id, "error": {"code": code, "message": message}}


class Mcp:
    def __init__(self, environment: AnyEnvironment, sessions: SessionStore) -> None:
        self._environment, self._sessions = environment, sessions
        self._methods = {
            "initialize": self._initialize,
            "ping": self._ping,
            "tools/list": self._list_tools,
            "tools/call": self._call_tool,
            "openenv/session/create": self._open_session,
            "openenv/session/close": self._close_session,
        }
        # OpenEnv reserves the names reset, step, state and close for the trainer's side.
        self._tools = {
            "start_episode": (
                "Start an episode, unless one is running.",
                environment.reset_schema(),
            ),
            "observe": ("See the episode as it stands.", {"type": "object", "properties": {}}),
        } | {
            name: (action.__doc__ or name, action.model_json_schema())
            for name, action in environment.actions.items()
        }

    async def reply(self, message: object, session_id: str | None) -> Json | None:
        """The answer to one JSON-RPC message; None for a notification."""
        try:
            call = validated(Call, message, "JSON-RPC request")
        except InputError as error:
            return rpc_error(INVALID_REQUEST, error)
        if call.method.startswith("notifications/"):
            return None
        if call.method not in self._methods:
            return rpc_error(
                METHOD_NOT_FOUND, unknown("method", call.method, self._methods), call.id
            )
        try:
            parameters = validated(CallParameters, call.params or {}, "params")
            result = await self._methods[call.method](parameters, session_id)
        except Exception as error:
            code = INVALID_PARAMS if isinstance(error, InputError) else SERVER_ERROR
            return rpc_error(code, error, call.id)
        return {"jsonrpc": "2.0", "id": call.id, "result": result}

    async def _initialize(self, parameters: CallParameters, session_id: str | None) -> Json:
        asked = parameters.protocol_version
        return {
            "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": self._environment.id, "version": __version__},
            "instructions": self._environment.description(),
        } | await self._open_session(parameters, session_id)

    async def _ping(self, parameters: CallParameters, session_id: str | None) -> Json:
        return {}

    async def _open_session(self, parameters: CallParameters, session_id: str | None) -> Json:
        return {"session_id": session_id or self._sessions.open(self._environment)}

    async def _close_session(self, parameters: CallParameters, session_id: str | None) -> Json:
        if parameters.session_id is None:
            raise InputError("params: session_id is required")
        self._sessions.find(self._environment, parameters.session_id)
        self._sessions.close(parameters.session_id)
        return {"session_id": parameters.session_id, "closed": True}

    async def _list_tools(self, parameters: CallParameters, session_id: str | None) -> Json:
        return {
            "tools": [
                {"name": name, "description": description, "inputSchema": schema}
                for name, (description, schema) in self._tools.items()
            ]
        }

    async def _call_tool(self, parameters: CallParameters, session_id: str | None) -> Json:
        if parameters.name not in self._tools:
            raise unknown("tool", parameters.name, self._tools)
        named = session_id if parameters.session_id is None else parameters.session_id
        session = self._sessions.find(self._environment, named)
        try:
            result = await _run_tool(session, parameters.name, parameters.arguments or {})
        except InputError as error:  # the model can mend this itself, so it gets to read it
            return {"content": [{"type": "text", "text": str(error)}], "isError": True}
        return {
            "content": [{"type": "text", "text": to_json(result).decode()}],
            "structuredContent": result,
            "data": result,  # where OpenEnv's client looks
            "isError": False,
        }


async def _run_tool(session: Session, name: str, arguments: Json) -> Json:
    if name == "observe":
        return {"observation": session.episode.observation(), "done": session.episode.done}
    if name != "start_episode":
        return (await session.step(arguments))._asdict()
    if session.running:  # or a model could drop a hard student for an easier one
        raise EpisodeStateError("an episode is running; finish it first")
    return (await session.reset(arguments))._asdict()


def add_mcp_routes(
    app: FastAPI, environment: AnyEnvironment, sessions: SessionStore, mcp: Mcp
) -> None:
    @app.post(
        "/mcp",
        tags=["MCP"],
        responses={400: {"model": Json, "description": "Malformed JSON, as a JSON-RPC error"}},
        openapi_extra=documented_body(Call.model_json_schema()),
    )
    async def call_mcp(request: Request) -> Response:
        """One JSON-RPC call. `tools/list` shows the tools."""
        session_id = request.headers.get(MCP_SESSION_HEADER, request.headers.get(SESSION_HEADER))
        try:
            message: Any = await read_json(request)
        except MalformedJsonError as error:
            return answer(rpc_error(PARSE_ERROR, error), 400)
        if session_id is not None:
            sessions.find(environment, session_id)  # MCP wants a 404 for a session that is gone
        reply = await mcp.reply(message, session_id)
        if reply is None:
            return Response(status_code=202)
        opened = "result" in reply and message["method"] == "initialize"
        headers = {MCP_SESSION_HEADER: reply["result"]["session_id"]} if opened else {}
        return answer(reply, headers=headers)

    @app.delete("/mcp", tags=["MCP"], status_code=204)
    async def end_mcp_session(request: Request) -> None:
        """Close the session named by the Mcp-Session-Id header."""
        session_id = request.headers.get(MCP_SESSION_HEADER, "")
        sessions.find(environment, session_id)
        sessions.close(session_id)
