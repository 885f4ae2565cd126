"""Checks on a server's address and key, made before the first request."""

from tutorium.errors import InputError


def check_url(what: str, url: str) -> None:
    import httpx

    try:
        address = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise InputError(f"{what} is not valid: {error}") from error
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"{what} must start with http:// or https:// and a host: {url}")


def check_secret(what: str, secret: str) -> None:
    if not (secret.isascii() and secret.isprintable()):
        raise InputError(f"{what} holds characters that cannot go in a header")
