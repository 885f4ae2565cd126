"""Finding the files to read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tutorium.course.readers import BY_SUFFIX
from tutorium.errors import InputError
from tutorium.support.files import StrPath

MAX_FILES = 50_000

_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "node_modules")


@dataclass
class Sources:
    """Each entry is under its name: its path from the folder that holds all that was given."""

    files: dict[str, Path] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)


def find_sources(paths: Iterable[StrPath], outputs: Iterable[StrPath] = ()) -> Sources:
    """Files in the order given, a folder's in natural order, and none twice."""
    given = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    if not given:
        raise InputError("name at least one file or folder")
    written = {os.path.realpath(path) for path in outputs}
    for path in given:
        if os.path.realpath(path) in written:
            raise InputError(f"{path} is both an input and an output; write to another file")
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in given]))
    sources = Sources()

    def name_of(path: Path) -> str:
        name = path if root == root.parent else path.relative_to(root)
        return os.fsencode(name.as_posix()).decode(errors="backslashreplace")

    def refuse(error: OSError) -> None:
        sources.unreadable[name_of(Path(error.filename))] = f"it cannot be read: {error.strerror}"

    seen: set[str] = set()
    for top in given:
        is_folder = top.is_dir()
        for path in _walk(top, seen, refuse) if is_folder else [top]:
            real = os.path.realpath(path)
            if real in seen:
                continue
            seen.add(real)
            if len(seen) > MAX_FILES:
                raise InputError(f"{top} holds more than the limit of {MAX_FILES:,} files")
            if real in written:
                sources.skipped[name_of(path)] = "this run's output"
            elif path.name.startswith("~$"):
                sources.skipped[name_of(path)] = "an Office lock file"
            elif is_folder and path.suffix.lower() not in BY_SUFFIX:
                sources.skipped[name_of(path)] = "not a supported format"
            else:
                sources.files[name_of(path)] = path
    return sources


def _walk(top: Path, seen: set[str], refuse: Callable[[OSError], None]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:  # a link that leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = _visible(name for name in folders if name not in _TOOL_FOLDERS)
        yield from (Path(folder, name) for name in _visible(files))


def _visible(names: Iterable[str]) -> list[str]:
    """Without hidden names, and with week 2 before week 10."""
    return sorted(
        (name for name in names if not name.startswith(".")),
        key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(12), name.lower()), name),
    )
