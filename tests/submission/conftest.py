from tests.server.conftest import http, no_outside_settings

__all__ = ["http", "no_outside_settings"]
