"""An NLI model of the user's choice: a folder, or `name` or `name@revision` on the Hub."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from tutorium.errors import ModelError
from tutorium.explanation.backends.files import hub_file, sha256

_DECISIVE_SUFFIXES = {".json", ".safetensors", ".bin"}
_TOKENIZER_FILES = ["*.json", "*.txt", "*.model"]
# In order of preference. Shards are named like model-00001-of-00003.safetensors.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


@dataclass(frozen=True)
class Named:
    label: str  # what results call it
    directory: Path
    repository: str | None = None

    def locate(self) -> Path:
        """The directory, with the weights downloaded if they are not yet there."""
        if self.repository is None or self._complete():
            return self.directory
        from huggingface_hub import snapshot_download

        # The weights come last, so that their presence means that everything is there.
        for patterns in (_TOKENIZER_FILES, *_WEIGHTS):
            if not self._complete():
                commit = self.directory.name
                snapshot_download(self.repository, revision=commit, allow_patterns=patterns)
        return self.directory

    def _complete(self) -> bool:
        for pattern in _WEIGHTS:
            if found := [path.stem for path in self.directory.glob(pattern)]:
                _, sharded, count = found[0].rpartition("-of-")
                return not sharded or len(found) >= int(count)
        return False


def resolve(name: str, folder: Path | None) -> Named:
    """Find out which weights `name` stands for, without loading them."""
    repository, _, revision = name.partition("@")
    if Path(name).expanduser().is_dir():
        return _local(Path(name).expanduser())
    if folder is not None:
        return _local(folder / repository)
    snapshot = hub_file(repository, revision or "main", "config.json").parent
    return Named(f"{repository}@{snapshot.name}", snapshot, repository)


def _local(directory: Path) -> Named:
    if not (directory / "config.json").is_file():
        raise ModelError(f"{directory} holds no model: it has no config.json")
    files = sorted(path for path in directory.iterdir() if path.suffix in _DECISIVE_SUFFIXES)
    digest = hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()
    return Named(f"{directory.resolve().name}@sha256:{digest}", directory)
