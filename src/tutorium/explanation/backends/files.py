"""Where the models' files come from: a folder, the Hugging Face cache, or one download."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from tutorium.errors import ModelError
from tutorium.support.files import StrPath, replacing


@dataclass(frozen=True)
class Pinned:
    """One revision of a model on the Hugging Face Hub, and the files of it that we read."""

    name: str
    revision: str
    files: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    def locate(self, folder: Path | None) -> Path:
        """The directory that holds the files. Only a first use without `folder` is online."""
        if folder is None:
            return self._from_hub()
        directory = folder / self.name
        for file in self.files:
            if not (directory / file).is_file():
                raise ModelError(
                    f"{directory / file} is missing. To fill the folder, run:\n"
                    f"  tutorium grade --save-models {folder}"
                )
        return directory

    def _from_hub(self) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        paths = []
        for file in self.files:
            path = try_to_load_from_cache(self.name, file, revision=self.revision)
            if not isinstance(path, str):
                print(f"Downloading {file} of {self.name}", file=sys.stderr)
                try:
                    path = hf_hub_download(self.name, file, revision=self.revision)
                except Exception as error:  # the client lets its transport's own errors through
                    raise ModelError(
                        f"cannot download {self.name}: {error}\nWithout a network, set "
                        "TUTORIUM_MODELS to a folder made by `tutorium grade --save-models`."
                    ) from error
            paths.append(Path(path))
        return paths[0].parent


# The first file of each lies at the top of its repository.
NLI = Pinned(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"),
)
EMBEDDER = Pinned(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model.onnx"),
)


def save_models(folder: StrPath) -> None:
    """Copy the default models into `folder`, for a machine that has no network."""
    for model in (NLI, EMBEDDER):
        for file in model.files:
            with replacing(Path(folder, model.name, file)) as scratch:
                shutil.copyfile(model.locate(None) / file, scratch)
