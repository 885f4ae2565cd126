"""`tutorium serve`."""

import argparse
import sys

from tutorium.cli.model_options import add_models
from tutorium.server import Settings, create_app
from tutorium.server.running import LOOPBACK, PORT, allow_connections, listen, server_for, url_of
from tutorium.support.addresses import LOOPBACK_HOSTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = Settings()
    parser.epilog = (
        "Every flag but --host and --port can also be set as a variable, such as TUTORIUM_TOKEN "
        "or TUTORIUM_MAX_SESSIONS."
    )
    parser.add_argument("--host", default=LOOPBACK, help="default: this machine only")
    parser.add_argument("--port", type=int, default=PORT, help=f"default: {PORT}; 0 for any")
    parser.add_argument("--token", help="a bearer token that every client must send")
    parser.add_argument("--course", metavar="FILE", help="a course from `tutorium ingest`")
    parser.add_argument("--curriculum", metavar="FILE", help="a curriculum in YAML")
    parser.add_argument("--students", metavar="NAME_OR_FILE", help="a preset or a population file")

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
        **{name: getattr(options, name) for name in Settings.model_fields}
    )
    app = create_app(settings)
    allow_connections(settings.max_sessions)
    with listen(options.host, options.port) as listener:
        _say("warming up; the first start ever compiles the simulator")
        app.state.warm_up()  # here, a model that fails to load is a message and not a traceback
        if settings.token is None and options.host not in LOOPBACK_HOSTS:
            _say("there is no token, so anyone who can reach this machine can use the server")
        _say(f"serving on {url_of(listener)} (playground at /web, routes at /docs)")
        server_for(app).run([listener])
    return 0


def _say(message: str) -> None:
    print(f"tutorium serve: {message}", file=sys.stderr, flush=True)
