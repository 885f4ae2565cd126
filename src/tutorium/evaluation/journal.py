"""What a run against a hosted model has finished, kept so that it can go on after a stop."""

import hashlib
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from tutorium.errors import InputError
from tutorium.support.files import StrPath

FORMAT = 1


class Journal:
    """Fields by episode, appended to a file as they come, from any thread and in any order.

    The file is named by a hash of `settings`, so only the same run finds it again. With no
    `folder`, nothing is written.
    """

    def __init__(self, folder: StrPath | None, settings: object) -> None:
        digest = hashlib.sha256(json.dumps([FORMAT, settings]).encode()).hexdigest()[:16]
        self.path = None if folder is None else Path(folder, f"tutorium-eval-{digest}.partial")
        self.episodes: dict[int, dict[str, Any]] = {}
        self._lock = threading.Lock()
        self._append("")  # a folder that cannot be written is refused before any work
        if self.path is not None:
            with self.path.open("rb") as file:
                for line in file:
                    # A line that a crash cut short is work to do again.
                    with suppress(ValueError, KeyError, TypeError):
                        entry = json.loads(line)
                        self._merge(entry["episode"], entry["fields"])

    def get(self, episode: int) -> dict[str, Any]:
        return self.episodes.get(episode, {})

    def add(self, episode: int, **fields: Any) -> None:
        entry = json.dumps({"format": FORMAT, "episode": episode, "fields": fields})
        with self._lock:
            # The newline comes first, to end any line that was cut short.
            self._append(f"\n{entry}")
            self._merge(episode, fields)

    def discard(self) -> None:
        if self.path is not None:
            self.path.unlink(missing_ok=True)

    def _merge(self, episode: int, fields: dict[str, Any]) -> None:
        self.episodes[episode] = self.get(episode) | fields

    def _append(self, text: str) -> None:
        if self.path is None:
            return
        try:
            with self.path.open("a", encoding="ascii") as file:
                file.write(text)
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from error
