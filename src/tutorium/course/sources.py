"""Finding the files to read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tutorium.course import records
from tutorium.course.readers import BY_SUFFIX
from tutorium.errors import InputError
from tutorium.support.files import StrPath

MAX_FILES = 50_000

_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "node_modules")


@dataclass
class Sources:
    """Each entry is under its name: its path from the folder that holds all that was given."""

    files: dict[str, records.Source] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)


def find_sources(inputs: Iterable[records.Source], outputs: Iterable[StrPath] = ()) -> Sources:
    """Files in the order given, a folder's in natural order, and none twice."""
    inputs = list(inputs)
    if not inputs:
        raise InputError("name at least one file or folder")
    sources = Sources()
    given = []
    for source in inputs:
        name = records.name_of(source)
        if not records.is_path(source):
            sources.files[f"{name} {len(sources.files) + 1}" if name in sources.files else name] = (
                source
            )
        elif (hint := records.hub_hint(source)) and not Path(source).exists():
            sources.unreadable[name] = f"there is no such file or folder{hint}"
        else:
            given.append(Path(os.path.abspath(source)))  # noqa: PTH100 (links keep their names)
    if not given:
        return sources
    written = {os.path.realpath(path) for path in outputs}
    for path in given:
        if os.path.realpath(path) in written:
            raise InputError(f"{path} is both an input and an output; write to another file")
    root = Path(os.path.commonpath([path if _is_folder(path) else path.parent for path in given]))

    def name_of(path: Path) -> str:
        name = path if root == root.parent else path.relative_to(root)
        return os.fsencode(name.as_posix()).decode(errors="backslashreplace")

    def refuse(error: OSError) -> None:
        sources.unreadable[name_of(Path(error.filename))] = f"it cannot be read: {error.strerror}"

    seen: set[str] = set()
    for top in given:
        is_folder = _is_folder(top)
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
            elif is_folder and path.suffix.lower() not in BY_SUFFIX and not has_rows(path):
                sources.skipped[name_of(path)] = "not a supported format"
            else:
                sources.files[name_of(path)] = path
    return sources


def has_rows(source: records.Source) -> bool:
    """Whether it holds excerpts already, rather than a document to cut."""
    return records.is_dataset(source) or Path(source).suffix.lower() in records.SUFFIXES


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not records.is_dataset(path)


def _walk(top: Path, seen: set[str], refuse: Callable[[OSError], None]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:  # a link that leads back
            folders.clear()
            continue
        if not _is_folder(Path(folder)):
            folders.clear()
            yield Path(folder)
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
