"""Whatever a command prints stays text: file names, headers and replies cannot drive a terminal."""

import io
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # libraries colour their own logs
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# All that a progress bar needs: a write that starts its line again, or that only moves up.
_REDRAW = re.compile(r"\r|(?:\x1b\[A)+\Z|")


class _TextOnly:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        kept = cast(re.Match[str], _REDRAW.match(text))[0]
        rest = _COLOUR.sub("", text[len(kept) :]).removesuffix("\r").replace("\r\n", "\n")
        shown = _CONTROL.sub(lambda control: ascii(control[0])[1:-1], rest)
        self._stream.write(kept + shown + "\r" * (text.endswith("\r") and text != kept))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def text_only() -> Iterator[None]:
    """Within it, stdout and stderr spell out control characters, as in `\\x1b`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A report must not be lost because the terminal's encoding lacks one of its characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    out, errors = cast(TextIO, _TextOnly(sys.stdout)), cast(TextIO, _TextOnly(sys.stderr))
    try:
        with redirect_stdout(out), redirect_stderr(errors):
            yield
    except Exception:  # its traceback is printed after the block
        sys.excepthook = lambda *error: traceback.print_exception(*error, file=errors)
        raise
