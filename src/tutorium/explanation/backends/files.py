"""Where the models' files come from: a folder, the Hugging Face cache, or one download."""

import filecmp
import hashlib
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tutorium.errors import ModelError
from tutorium.support.outputs import Kind, Outputs

_HOW_TO_FILL = "tutorium grade --save-models"
_SAFETENSORS = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


@dataclass(frozen=True)
class Pinned:
    """One revision of a model on the Hugging Face Hub, and the files of it that we read."""

    name: str
    revision: str
    files: tuple[str, ...]  # the first lies at the top of the repository, the last is the weights
    weights_sha256: str

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    def locate(self, folder: Path | None) -> Path:
        """The directory that holds the files. Only a first use without `folder` is online."""
        if folder is None:
            paths = [hub_file(self.name, self.revision, file) for file in self.files]
            return paths[0].parent
        directory = folder / self.name
        advice = f"To fill the folder, run:\n  {_HOW_TO_FILL} {folder}"
        for file in self.files:
            if not (directory / file).is_file():
                raise ModelError(f"{directory / file} is missing. {advice}")
        # Results name the revision, so other weights must not pass for it.
        if sha256(directory / self.files[-1]) != self.weights_sha256:
            raise ModelError(
                f"{directory / self.files[-1]} is damaged or not {self}. {advice} --force"
            )
        return directory

    def save(self, folder: Path, outputs: Outputs) -> None:
        for file in self.files:
            source = hub_file(self.name, self.revision, file)
            copy = Kind(f"a copy from {self}", partial(filecmp.cmp, source, shallow=False))
            shutil.copyfile(source, outputs.claim(folder / self.name / file, copy))


NLI = Pinned(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    _SAFETENSORS,
    "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
)
QUICK_NLI = Pinned(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    _SAFETENSORS,
    "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
)
# What `scripts.tune_screen` adds to the upper layers of QUICK_NLI, to make the screen of it.
SCREEN_CHANGES = Path(__file__).with_name("screen.safetensors")
EMBEDDER = Pinned(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model.onnx"),
    "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
)
# The original, of which EMBEDDER is an export.
TORCH_EMBEDDER = Pinned(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    _SAFETENSORS,
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
)


def hub_file(name: str, revision: str, file: str) -> Path:
    """The cached file; the network is asked only when there is none."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    print(f"Downloading {file} of {name}", file=sys.stderr)
    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the client lets its transport's own errors through
        raise ModelError(
            f"cannot download {name}: {error}\nWithout a network, set TUTORIUM_MODELS to a "
            f"folder made by `{_HOW_TO_FILL} FOLDER`."
        ) from error


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
