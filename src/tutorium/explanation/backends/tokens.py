"""Text to token ids, with nothing cut off: what is too long for a model is read in windows."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tutorium.explanation.backends.protocols import CONTRADICTION, LABELS, NEUTRAL, Floats
from tutorium.explanation.backends.runtime import model_errors

Ids = list[int]
IdPair = tuple[Ids, Ids]

_SURROGATE = re.compile("[\ud800-\udfff]")


class Tokens:
    """A `tokenizer.json`, read so that a text can never stand for a model's control tokens."""

    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        settings = json.loads(path.read_bytes()) | {"truncation": None, "padding": None}
        tokenizer = Tokenizer.from_str(json.dumps(settings))
        # From version 1 a tokenizer must be compiled, and transformers still asks for version 0.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        control = {token["content"]: token["id"] for token in settings["added_tokens"]}
        self.first: int = control["[CLS]"]
        self.separator: int = control["[SEP]"]
        self._as_unknown = dict.fromkeys(control.values(), control["[UNK]"])

    def encode(self, text: str) -> Ids:
        ids = self._tokenizer.encode(encodable(text), add_special_tokens=False).ids
        return [self._as_unknown.get(token, token) for token in ids]

    def joined(self, premise: Ids, hypothesis: Ids) -> Ids:
        return [self.first, *premise, self.separator, *hypothesis, self.separator]


class PairReader(ABC):
    """An NLI model for texts of any length, made from one that has `room` tokens for a pair."""

    def __init__(self, encode: Callable[[str], Ids], room: int) -> None:
        self._encode = encode
        self._room = room

    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self.read(pairs)[:, : len(LABELS)]

    def read(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        with model_errors("run the NLI model"):
            ids = {text: self._encode(text) for text in {text for pair in pairs for text in pair}}
            encoded = [(ids[premise], ids[hypothesis]) for premise, hypothesis in pairs]
            return judge_in_windows(encoded, self._room, self.outputs)

    @abstractmethod
    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        """For each pair, the logits in the order of `LABELS`, and then any states."""


def encodable(text: str) -> str:
    """`text` without halves of surrogate pairs, which JSON allows and tokenizers refuse."""
    return _SURROGATE.sub("\ufffd", text)


def windows(ids: Ids, size: int, *, overlap: int = 0) -> list[Ids]:
    """The fewest even stretches of at most `size` that cover `ids`; always at least one."""
    if len(ids) <= size:
        return [ids]
    fresh = len(ids) - overlap
    count = -(-fresh // (size - overlap))
    return [ids[fresh * n // count : fresh * (n + 1) // count + overlap] for n in range(count)]


def judge_in_windows(
    pairs: Sequence[IdPair], room: int, outputs_of: Callable[[Sequence[IdPair]], Floats]
) -> Floats:
    """Probabilities for pairs of any length, from a model that has `room` tokens for a pair.

    Each part of a hypothesis is judged by the window of the premise that says most about it,
    and the hypothesis as a whole by its most contradicted part. Columns after the logits go along.
    """
    grids = [_grid(premise, hypothesis, room) for premise, hypothesis in pairs]
    flat = [pair for grid in grids for part in grid for pair in part]
    if not flat:
        return np.empty((0, len(LABELS)), np.float32)
    outputs = outputs_of(flat)
    if not np.isfinite(outputs).all():
        raise FloatingPointError("its output is not a number")
    logits, states = np.hsplit(outputs, [len(LABELS)])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    rows = iter(np.hstack([odds / odds.sum(axis=1, keepdims=True), states]))
    verdicts = []
    for grid in grids:
        parts = [min((next(rows) for _ in part), key=lambda row: row[NEUTRAL]) for part in grid]
        verdicts.append(max(parts, key=lambda row: row[CONTRADICTION]))
    return np.array(verdicts, np.float32)


def _grid(premise: Ids, hypothesis: Ids, room: int) -> list[list[IdPair]]:
    """For each part of the hypothesis, its pairs with the windows of the premise."""
    grid = []
    for part in windows(hypothesis, max(room // 2, room - len(premise))):
        size = room - len(part)
        grid.append([(window, part) for window in windows(premise, size, overlap=size // 4)])
    return grid
