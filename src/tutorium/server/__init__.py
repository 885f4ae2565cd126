"""The environments over HTTP, WebSocket and MCP, in the OpenEnv protocol."""

from tutorium.server.app import create_app
from tutorium.server.running import serving
from tutorium.server.settings import Settings

__all__ = ["Settings", "create_app", "serving"]
