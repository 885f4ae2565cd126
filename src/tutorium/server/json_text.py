"""JSON from strangers: measured before it is parsed, and read as Python's own parser reads it."""

import json
import re
from typing import Any

from pydantic_core import from_json

from tutorium.server.failures import MalformedJsonError

_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]|\xed[\xa0-\xbf]")


class ValueCounter:
    """Counts the values in JSON as it arrives. Parsed, `{},` takes 25 times its size."""

    def __init__(self) -> None:
        self._marks = self._quotes = 0
        self._escaped = False

    @property
    def count(self) -> int:
        """A named string has four quotes, so they decide only where the text is not JSON."""
        return max(self._marks, self._quotes // 4)

    def feed(self, chunk: bytes) -> None:
        text = (b"\\" + chunk if self._escaped else chunk).replace(b"\\\\", b"")
        self._escaped = text.endswith(b"\\")
        pieces = text.replace(b'\\"', b"").split(b'"')
        structure = b"".join(pieces[self._quotes % 2 :: 2])
        # Each value but the outermost follows one of these, with at most its name between.
        self._marks += sum(map(structure.count, (b",", b"[", b"{")))
        self._quotes += len(pieces) - 1


def decode(data: bytes | bytearray) -> Any:
    """Half of a surrogate pair, as a cut-off emoji leaves, becomes U+FFFD, which grades alike."""
    if data.startswith(b"\xef\xbb\xbf"):
        data = data[3:]
    try:
        try:
            return from_json(data, allow_inf_nan=False)
        except ValueError:
            if not _ENCODED_SURROGATE.search(data):
                raise
        return _well_formed(json.loads(data, parse_constant=_not_a_number))
    except (ValueError, RecursionError) as error:
        raise MalformedJsonError(f"malformed JSON: {error}") from error


def _not_a_number(name: str) -> None:
    raise ValueError(f"{name} is not a number in JSON")


def _well_formed(value: Any) -> Any:
    match value:
        case str():
            return _SURROGATE.sub("\ufffd", value)
        case list():
            return [_well_formed(item) for item in value]
        case dict():
            return {_well_formed(name): _well_formed(item) for name, item in value.items()}
    return value
