"""`tutorium serve`."""

import argparse
import sys

from tutorium.cli.model_options import GRADER_FIELDS, add_models
from tutorium.cli.options import add_fields
from tutorium.server import Settings, create_app
from tutorium.server.origins import is_loopback
from tutorium.server.running import LOOPBACK, PORT, allow_connections, listen, server_for, url_of
from tutorium.server.settings import environment_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = Settings()
    parser.epilog = (
        "Every flag but --host and --port can also be set as a variable, such as TUTORIUM_TOKEN "
        "or TUTORIUM_MAX_SESSIONS."
    )
    parser.add_argument("--host", default=LOOPBACK, help="default: this machine only")
    parser.add_argument("--port", type=int, default=PORT, help=f"default: {PORT}; 0 for any")
    parser.add_argument("--token", help="a bearer token that every client must send")
    parser.add_argument(
        "--allowed-hosts",
        metavar="NAME,...",
        help="domain names of yours under which browsers reach the server",
    )
    options = environment_options()
    add_fields(parser, {name: options[name] for name in options if name not in GRADER_FIELDS})

    limits = parser.add_argument_group("limits")
    limits.add_argument(
        "--max-sessions", type=int, metavar="N", help=f"default: {defaults.max_sessions}"
    )
    limits.add_argument(
        "--session-timeout",
        type=float,
        metavar="SECONDS",
        help=f"how long a session may be idle; default: {defaults.session_timeout:g}",
    )
    limits.add_argument(
        "--max-waiting",
        type=int,
        metavar="N",
        help=f"texts in line for the grader; default: {defaults.max_waiting}",
    )

    add_models(parser).add_argument(
        "--preload",
        action="store_true",
        default=None,
        help="load them at the start, not for the first explanation",
    )


def run(options: argparse.Namespace) -> int:
    settings = Settings.from_environment(
        **{name: getattr(options, name) for name in Settings.names()}
    )
    app = create_app(settings)
    allow_connections(settings.max_sessions)
    with listen(options.host, options.port) as listener:
        _say("warming up; the first start ever compiles the simulator")
        app.state.warm_up()  # here, a model that fails to load is a message and not a traceback
        app.state.on_network = not is_loopback(listener.getsockname()[0])
        if settings.token is None and app.state.on_network:
            _say("there is no token, so anyone who can reach this machine can use the server")
        _say(f"serving on {url_of(listener)} (playground at /web, routes at /docs)")
        server_for(app).run([listener])
    return 0


def _say(message: str) -> None:
    print(f"tutorium serve: {message}", file=sys.stderr, flush=True)
