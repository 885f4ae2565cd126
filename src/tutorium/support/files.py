"""Reading users' files and writing results without leaving half of one behind."""

import codecs
import glob
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bs4.dammit import UnicodeDammit
from filelock import FileLock, Timeout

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

    This replaces any file. A command writes through `Outputs`, which does not.
    """
    target = writable_target(path)
    with scratch_for(target) as scratch:
        yield scratch
        put_in_place({scratch: target})


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def writable_target(path: StrPath) -> Path:
    """The file that `path` stands for, in a folder that now exists."""
    target = Path(path)
    with _writing(path):
        if target.exists() and not target.is_file():  # a rename would destroy a device or a pipe
            kind = "a folder" if target.is_dir() else "not a regular file"
            raise InputError(f"cannot write {path}: it is {kind}")
        if target.is_symlink():
            target = Path(os.path.realpath(target))
        target.parent.mkdir(parents=True, exist_ok=True)
    return target


@contextmanager
def scratch_for(target: Path) -> Iterator[Path]:
    """A new empty file beside `target`, which is gone after the block."""
    scratch = target.with_name(f".{target.stem}.tutorium-{secrets.token_hex(4)}{target.suffix}")
    with _removed_on_sigterm(scratch):
        with _writing(target):
            create_like(scratch, target)
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)


def create_like(path: Path, model: StrPath | None) -> None:
    """A new file that nobody can read who cannot read `model`."""
    mode = Path(model).stat().st_mode if model and Path(model).exists() else 0o666
    path.touch(mode & 0o666 | 0o600, exist_ok=False)


def put_in_place(targets: Mapping[Path, Path]) -> None:
    """Each scratch file becomes its target, once all are on the disk."""
    for scratch, target in targets.items():
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # a full disk may show only now
        if target.exists():
            older = target.stat()
            for owner in ((-1, older.st_gid), (older.st_uid, -1)):
                with suppress(OSError, AttributeError):  # not every user or system can
                    os.chown(scratch, *owner)
            shutil.copymode(target, scratch)
    for scratch, target in targets.items():
        scratch.replace(target)


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Refuse `target` to every other run. The system frees the lock of a run that is killed."""
    path = target.with_name(f".{target.name}.lock")
    lock = FileLock(path, blocking=False, thread_local=False)
    with _writing(target):
        lock.acquire()
    try:
        left_by_a_kill = (
            f".{glob.escape(target.stem)}.tutorium-????????{glob.escape(target.suffix)}"
        )
        for scratch in target.parent.glob(left_by_a_kill):
            with suppress(OSError):
                scratch.unlink()
        with _removed_on_sigterm(path):
            yield
    finally:
        with suppress(OSError):  # while it is held, or it might be the next run's
            path.unlink()
        lock.release()


@contextmanager
def _writing(path: StrPath) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise InputError(f"another job is writing {path}") from error
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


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
