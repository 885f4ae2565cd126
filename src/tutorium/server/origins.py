"""Keeping other sites' pages out.

A page can reach a server that its visitor can reach in two ways. It can call across origins, and
then the browser names it in `Origin`. Or it can point its own name at the server's address (DNS
rebinding), and then that name is in `Host`. A rebound page is always on plain HTTP, since this
server has no certificate for its name.
"""

import os
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

# Nobody can register a name under these. The second kind is answered by the local network.
_MACHINE_DOMAINS = (".localhost", ".internal")
_NETWORK_DOMAINS = (".local", ".home.arpa")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto")
_DEFAULT_PORTS = (80, 443)


class Sites:
    """The names under which this server is its own site."""

    def __init__(self, allowed_hosts: Iterable[str]) -> None:
        space = os.getenv("SPACE_HOST", "").split(",")  # set in a Hugging Face Space
        self._allowed = {name_in(host) for host in (*allowed_hosts, *space)} - {""}
        self._own = self._allowed | {"localhost", socket.gethostname().lower()}

    def foreign_origin(self, headers: Headers) -> str | None:
        """The origin of the calling page, if that is not this server."""
        origin = headers.get("origin")
        # The browser's own word, which no page can set, holds where a proxy has rewritten Host.
        if origin is None or headers.get("sec-fetch-site") == "same-origin":
            return None
        name, _ = site = _site(origin)
        if name and (name in self._allowed or site in map(_site, _hosts(headers))):
            return None
        return origin

    def foreign_host(self, headers: Headers, *, on_network: bool) -> str | None:
        """The name that was asked for, if it may be another site's.

        A server on a network or behind a proxy cannot know all its names, so there it refuses
        only what a rebound page could have sent.
        """
        shared = on_network or any(name in headers for name in _PROXY_HEADERS)
        if shared and not _from_plain_http_page(headers):
            return None
        return next((host for host in _hosts(headers) if not self._is_ours(host, shared)), None)

    def _is_ours(self, host: str, shared: bool) -> bool:
        name = name_in(host)
        if name in self._own or name.endswith(_MACHINE_DOMAINS) or _address(name) is not None:
            return True
        return shared and bool(name) and ("." not in name or name.endswith(_NETWORK_DOMAINS))


def name_in(host: str) -> str:
    """The name in a URL or a Host header; empty if there is none."""
    return _site(host)[0]


def is_loopback(host: str) -> bool:
    address = _address(host.removeprefix("::ffff:"))
    return host == "localhost" if address is None else address.is_loopback


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _site(host: str) -> tuple[str, int | None]:
    host = host.strip()
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        port = None if parts.port in _DEFAULT_PORTS else parts.port
    except ValueError:
        return "", None
    return (parts.hostname or "").removesuffix("."), port


def _hosts(headers: Headers) -> list[str]:
    forwarded = [value.partition(",")[0] for value in headers.getlist("x-forwarded-host")]
    return headers.getlist("host") + forwarded


def _from_plain_http_page(headers: Headers) -> bool:
    if "origin" in headers:
        return not headers["origin"].startswith("https://")
    # A page's GET to its own site has no Origin. A page cannot remove Accept-Language, and a
    # browser sends Sec-Fetch-Mode only over HTTPS and to this machine's own names.
    browser = "accept-language" in headers or headers.get("user-agent", "").startswith("Mozilla/")
    return browser and "sec-fetch-mode" not in headers
