"""Running the app under uvicorn, with the settings that suit trainers."""

import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from tutorium.errors import InputError, TutoriumError
from tutorium.support.checks import whole_number

LOOPBACK = "127.0.0.1"
PORT = 7860
_BACKLOG = 4096
_SHUTDOWN_SECONDS = 5
_SPARE_FILES = 1024


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    whole_number("the port", port, 0, 65535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_connections(count: int) -> None:
    """Raise the limit on open files as far as is allowed: the usual one is 1,024, or less."""
    if sys.platform != "win32":
        import resource

        limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + _SPARE_FILES
        if ceiling != resource.RLIM_INFINITY:
            wanted = min(wanted, ceiling)
        if limit != resource.RLIM_INFINITY and limit < wanted:
            with suppress(ValueError):  # macOS has a lower ceiling than it reports
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        # Compressing an observation costs the two ends about as much as computing it.
        ws_per_message_deflate=False,
        # A client whose model is generating may not answer a ping for minutes. Pings still go out,
        # to keep proxies from hanging up and to make a dead connection fail.
        ws_ping_timeout=None,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        log_level="warning",
        access_log=False,
    )
    return uvicorn.Server(config)


@contextmanager
def serving(app: ASGIApp) -> Iterator[str]:
    """Serve `app` on a free loopback port for the length of a `with` block. Gives its URL."""
    server = server_for(app)
    with listen(LOOPBACK, 0) as listener:
        url = url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while not server.started:
                if not thread.is_alive():
                    raise TutoriumError("the server did not start; its log has the cause")
                time.sleep(0.01)
            yield url
        finally:
            server.should_exit = True
            thread.join()
