"""Checks on a server's address and key, made before the first request."""

import os

from tutorium.errors import InputError

TOKEN_VARIABLE = "TUTORIUM_TOKEN"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def check_url(what: str, url: str) -> None:
    import httpx

    try:
        address = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise InputError(f"{what} is not valid: {error}") from error
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"{what} must start with http:// or https:// and a host: {url}")


def may_use_proxy(url: str) -> bool:
    """A proxy cannot reach our loopback."""
    import httpx

    return httpx.URL(url).host not in LOOPBACK_HOSTS


def check_secret(what: str, secret: str) -> None:
    if not (secret.isascii() and secret.isprintable()):
        raise InputError(f"{what} holds characters that cannot go in a header")


def authorization(token: str | None) -> dict[str, str]:
    """The header for a Tutorium server, if there is a `token` or `$TUTORIUM_TOKEN`."""
    token = (token or os.getenv(TOKEN_VARIABLE, "")).strip()
    check_secret("the token", token)
    return {"Authorization": f"Bearer {token}"} if token else {}
