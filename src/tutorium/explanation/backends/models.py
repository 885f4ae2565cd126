"""Choosing the grader's models, and loading each when it is first used."""

import os
import threading
from pathlib import Path

from tutorium.explanation.backends.files import EMBEDDER, NLI
from tutorium.explanation.backends.protocols import Embedder, NliModel
from tutorium.explanation.backends.runtime import model_errors
from tutorium.support.files import StrPath


class Models:
    def __init__(self, folder, threads) -> None:
        self._folder, self._threads = folder, threads
        self._lock = threading.Lock()
        self._nli = self._embedder = None
        self.revisions = {"nli": str(NLI), "embedder": str(EMBEDDER)}

    @property
    def nli(self) -> NliModel:
        with self._lock, model_errors("load the NLI model"):
            if self._nli is None:
                from tutorium.explanation.backends.deberta import OnnxNli

                self._nli = OnnxNli(NLI.locate(self._folder), self._threads)
            return self._nli

    @property
    def embedder(self) -> Embedder:
        with self._lock, model_errors("load the embedder"):
            if self._embedder is None:
                from tutorium.explanation.backends.embedder import OnnxEmbedder

                self._embedder = OnnxEmbedder(EMBEDDER.locate(self._folder), self._threads)
            return self._embedder


def load_models(
    folder: StrPath | None = None,
    *,
    device: str | None = None,
    threads: int | None = None,
    nli: str | None = None,
) -> Models:
    if device or nli:
        raise NotImplementedError("the torch back end")
    folder = folder or os.environ.get("TUTORIUM_MODELS")
    return Models(
        Path(folder) if folder else None,
        threads or int(os.environ.get("OMP_NUM_THREADS", os.cpu_count())),
    )
