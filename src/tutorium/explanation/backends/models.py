"""Choosing the grader's models, and loading each once in a process, when it is first used."""

import os
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tutorium.errors import InputError
from tutorium.explanation.backends import files, named
from tutorium.explanation.backends.deberta_weights import Weights
from tutorium.explanation.backends.protocols import Embedder, NliModel
from tutorium.explanation.backends.runtime import model_errors
from tutorium.support.checks import require_extra
from tutorium.support.files import StrPath
from tutorium.support.outputs import Outputs

Loaded = TypeVar("Loaded")

FOLDER_VARIABLE = "TUTORIUM_MODELS"
_BUILT_IN_NLI = {
    spelling: model
    for nickname, model in (("large", files.NLI), ("base", files.QUICK_NLI))
    for spelling in (nickname, model.name, str(model))
}
# Each thread needs scratch memory of its own.
_MOST_THREADS_UNASKED = 8

_loaded: dict[Hashable, Any] = {}
_loading = threading.RLock()


@dataclass(frozen=True)
class Models:
    """A choice of models, made by `load_models`. It pickles as that choice, without weights."""

    folder: Path | None
    device: str | None  # None is the default back end; anything else is torch
    threads: int | None
    nli_name: str

    @property
    def nli(self) -> NliModel:
        if pinned := _BUILT_IN_NLI.get(self.nli_name):
            return self._built_in(str(pinned), pinned)
        with model_errors("import torch"):
            from tutorium.explanation.backends.pytorch import OtherNli

        return self._once(self.nli_name, lambda: OtherNli(self._named().locate(), self.device))

    @property
    def screen(self) -> NliModel:
        """The base model as tuned. It reads every sentence, and picks out what `nli` must read."""
        return self._built_in(_screen_name(), files.QUICK_NLI, files.SCREEN_CHANGES)

    @property
    def main_role(self) -> str:
        """Which fitted weights go with `nli`: "large", "screen", or those for any "other" model."""
        pinned = _BUILT_IN_NLI.get(self.nli_name)
        return "other" if pinned is None else "large" if pinned == files.NLI else "screen"

    @property
    def embedder(self) -> Embedder:
        pinned = self._pinned_embedder()
        if self.device is None:
            from tutorium.explanation.backends.embedder import MiniLm, OnnxEmbedder

            network = self._once(str(pinned), lambda: MiniLm(pinned.locate(self._folder())))
            return OnnxEmbedder(network, self._threads())
        with model_errors("import torch"):
            from tutorium.explanation.backends.pytorch import TorchEmbedder

        return self._once(
            str(pinned), lambda: TorchEmbedder(pinned.locate(self._folder()), self.device)
        )

    @property
    def revisions(self) -> dict[str, str]:
        """`name@revision` of "nli", "screen" and "embedder". No weights are loaded."""
        pinned = _BUILT_IN_NLI.get(self.nli_name)
        nli = str(pinned) if pinned else self._named().label
        return {"nli": nli, "screen": _screen_name(), "embedder": str(self._pinned_embedder())}

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Put these models' files into `folder`, for a machine that has no network."""
        if self.nli_name not in _BUILT_IN_NLI:
            raise InputError(
                f"only the built-in models can be saved; for {self.nli_name}, give the folder "
                "that holds its files in place of its name"
            )
        screen = [files.QUICK_NLI] if self.main_role != "screen" else []
        with Outputs(force=force) as outputs:
            for model in (_BUILT_IN_NLI[self.nli_name], *screen, self._pinned_embedder()):
                with model_errors(f"save {model.name}"):
                    model.save(Path(folder).expanduser(), outputs)

    def _built_in(self, name: str, pinned: files.Pinned, changes: Path | None = None) -> NliModel:
        def weights() -> Weights:
            return Weights(pinned.locate(self._folder()), changes)

        if self.device is not None:
            with model_errors("import torch"):
                from tutorium.explanation.backends.pytorch import BuiltInNli

            return self._once(name, lambda: BuiltInNli(weights(), self.device))
        from tutorium.explanation.backends.deberta import CpuNli, Deberta

        return CpuNli(self._once(name, lambda: Deberta(weights())), self._threads())

    def _pinned_embedder(self) -> files.Pinned:
        return files.EMBEDDER if self.device is None else files.TORCH_EMBEDDER

    def _named(self) -> named.Named:
        return self._once(
            f"the files of {self.nli_name}", lambda: named.resolve(self.nli_name, self._folder())
        )

    def _once(self, what: str, load: Callable[[], Loaded]) -> Loaded:
        key = (what, self._folder(), self.device)
        with _loading, model_errors(f"load {what}"):
            if key not in _loaded:
                _loaded[key] = load()
            result: Loaded = _loaded[key]
        return result

    # These two read the environment late, so that each worker of a cluster reads its own.

    def _folder(self) -> Path | None:
        folder = self.folder or os.environ.get(FOLDER_VARIABLE)
        return Path(folder).expanduser() if folder else None

    def _threads(self) -> int:
        asked = os.environ.get("OMP_NUM_THREADS", "")
        default = int(asked) if asked.isdecimal() else 0
        return self.threads or default or min(os.cpu_count() or 1, _MOST_THREADS_UNASKED)


@cache
def _screen_name() -> str:
    return f"{files.QUICK_NLI}+{files.sha256(files.SCREEN_CHANGES)[:12]}"


def load_models(
    folder: StrPath | None = None,
    *,
    device: str | None = None,
    threads: int | None = None,
    nli: str | None = None,
) -> Models:
    """Choose the grader's models. Nothing is downloaded or read until one of them is used.

    `folder` is one that `Models.save` filled; the default is `$TUTORIUM_MODELS`, or else the
    Hugging Face cache. `nli` is "large" (the default), "base", or with the torch extra any NLI
    model's name or folder. `device` ("auto", "cpu", "cuda:1", ...) runs the models on torch.
    `threads` is for the default back end; torch has `torch.set_num_threads`.
    """
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
    nli_name = os.fspath(nli or "large")
    if device is None and nli_name not in _BUILT_IN_NLI:
        device = "auto"
    if device is not None:
        require_extra("torch", "torch", "transformers")
    return Models(
        Path(folder).expanduser().absolute() if folder else None, device, threads, nli_name
    )
