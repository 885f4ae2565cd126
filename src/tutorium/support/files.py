"""Reading users' files and writing results without leaving half of one behind."""

import codecs
import os
import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bs4.dammit import UnicodeDammit

from tutorium.errors import InputError

StrPath = str | os.PathLike[str]
MEGABYTE = 1_000_000
_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_unfinished: dict[Path, int] = {}  # each scratch file, and the process that writes it


def read_bytes(path: StrPath, *, max_bytes: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes / MEGABYTE:g} MB")
    return data


def decode(data: bytes, name: StrPath) -> str:
    """Text as editors and spreadsheets save it, with every line ending in a bare newline."""
    if data in _EMPTY_FILES:
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath, *, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes=max_bytes), path)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a scratch path that becomes `path` only if the block ends without an error.

    Enter it before long work, so that a path that cannot be written is refused at once.
    """
    target, scratch = _new_scratch(path)
    with _removed_on_sigterm(scratch):
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def _removed_on_sigterm(scratch: Path) -> Iterator[None]:
    """By default SIGTERM runs no `finally`. A program's own handler is left in charge."""
    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    takes_over = is_main and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    _unfinished[scratch] = os.getpid()
    if takes_over:
        signal.signal(signal.SIGTERM, _remove_unfinished_and_end)
    try:
        yield
    finally:
        del _unfinished[scratch]
        if takes_over and signal.getsignal(signal.SIGTERM) is _remove_unfinished_and_end:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _remove_unfinished_and_end(number: int, _frame: object) -> None:
    for scratch, writer in _unfinished.copy().items():
        if writer == os.getpid():  # a forked worker inherits its parent's
            with suppress(OSError):
                scratch.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # a container's first process outlives the signal


def check_writable(path: StrPath) -> None:
    """Refuse now what `replacing` would refuse after the work."""
    _new_scratch(path)[1].unlink()


def _new_scratch(path: StrPath) -> tuple[Path, Path]:
    """The file that `path` stands for, and a new empty one beside it."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a rename would destroy a device or a pipe
            kind = "a folder" if target.is_dir() else "not a regular file"
            raise InputError(f"cannot write {path}: it is {kind}")
        if target.is_symlink():
            target = Path(os.path.realpath(target))
        scratch = target.with_name(f".{target.stem}.{secrets.token_hex(4)}{target.suffix}")
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    return target, scratch


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
