"""The models on torch and transformers: any device, and any three-way NLI model."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from tutorium.errors import ModelError
from tutorium.explanation.backends.embedder import embed_in_windows
from tutorium.explanation.backends.protocols import LABELS, STATE_LAYERS, Floats
from tutorium.explanation.backends.runtime import model_errors
from tutorium.explanation.backends.tokens import IdPair, Ids, Tokens, encodable, judge_in_windows

_MAX_TOKENS = 512
# A processor gains nothing from large batches, and their attention scores take memory.
_BATCH_TOKENS_ON_CPU = 512
_BATCH_TOKENS_ON_GPU = 8192

Row = Mapping[str, Ids]


class TorchNli:
    def __init__(self, directory: Path, device: str, *, with_states: bool = False) -> None:
        self._layers = STATE_LAYERS if with_states else ()
        self._tokenizer = _pretrained(AutoTokenizer, directory)
        model, report = _pretrained(
            AutoModelForSequenceClassification,
            directory,
            dtype=torch.float32,
            output_loading_info=True,
            output_hidden_states=with_states,
        )
        self._columns = label_columns(model.config.id2label)
        if report["missing_keys"]:  # transformers would fill them with random numbers
            raise ModelError(f"the NLI model lacks weights, such as {min(report['missing_keys'])}")
        self._batches = _Batches(model, device, self._tokenizer.pad_token_id)
        self._as_unknown = dict.fromkeys(
            self._tokenizer.all_special_ids, self._tokenizer.unk_token_id
        )
        self._template = self._tokenizer("a", "b")
        limit = min(self._tokenizer.model_max_length, _MAX_TOKENS)
        self._room = limit - self._template.sequence_ids().count(None)

    def predict(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return self.read(pairs)[:, : len(LABELS)]

    def read(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        with model_errors("run the NLI model"):
            encoded = [(self._encode(first), self._encode(second)) for first, second in pairs]
            return judge_in_windows(encoded, self._room, self._outputs)

    def _encode(self, text: str) -> Ids:
        ids = self._tokenizer(encodable(text), add_special_tokens=False, verbose=False).input_ids
        return [self._as_unknown.get(token, token) for token in ids]

    def _outputs(self, pairs: Sequence[IdPair]) -> Floats:
        def outputs(output: Any, mask: Any, batch: list[int]) -> Any:
            # The hypothesis and its separator end each row, before the padding.
            counts = mask.new_tensor([len(pairs[number][1]) + 1 for number in batch])[:, None]
            shares = (mask * (mask.flip(1).cumsum(1).flip(1) <= counts) / counts)[..., None]
            states = [(output.hidden_states[at - 1] * shares).sum(dim=1) for at in self._layers]
            return torch.cat([output.logits[:, self._columns].float(), *states], dim=1)

        return np.array(self._batches.run([self._row(pair) for pair in pairs], outputs))

    def _row(self, pair: IdPair) -> Row:
        """The pair between the control tokens that this tokenizer puts around any pair."""
        ids: Ids = []
        places: list[int] = []
        sides = self._template.sequence_ids()
        for place, side in enumerate(sides):
            if side is None or place == sides.index(side):
                part = [self._template.input_ids[place]] if side is None else pair[side]
                ids += part
                places += [place] * len(part)
        row = {name: [values[at] for at in places] for name, values in self._template.items()}
        return row | {"input_ids": ids}


class TorchEmbedder:
    def __init__(self, directory: Path, device: str) -> None:
        self._tokens = Tokens(directory / "tokenizer.json")
        model = _pretrained(AutoModel, directory, dtype=torch.float32)
        self._batches = _Batches(model, device, model.config.pad_token_id)

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_in_windows(texts, self._tokens, self._sums)

    def _sums(self, inputs: Sequence[Ids]) -> Sequence[Floats]:
        rows = [{"input_ids": ids, "attention_mask": [1] * len(ids)} for ids in inputs]
        return self._batches.run(
            rows, lambda output, mask, _: (output.last_hidden_state * mask[..., None]).sum(dim=1)
        )


class _Batches:
    """Runs a model on rows of like length together, one batch at a time."""

    def __init__(self, model: Any, device: str, padding: int) -> None:
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = model.to(device).eval()
        self._padding = padding
        on_cpu = self._model.device.type == "cpu"
        self._budget = _BATCH_TOKENS_ON_CPU if on_cpu else _BATCH_TOKENS_ON_GPU
        self._lock = threading.Lock()

    def run(self, rows: Sequence[Row], read: Callable[[Any, Any, list[int]], Any]) -> list[Floats]:
        """For each row, its part of `read(output, attention mask, the batch's rows)`."""
        results: dict[int, Floats] = {}
        for batch in self._batches([len(row["input_ids"]) for row in rows]):
            inputs = {name: self._padded([rows[n][name] for n in batch], name) for name in rows[0]}
            # A trainer may call from inside its own mixed precision.
            full_precision = torch.autocast(self._model.device.type, enabled=False)
            with self._lock, torch.inference_mode(), full_precision:
                values = read(self._model(**inputs), inputs["attention_mask"], batch)
            results.update(zip(batch, values.cpu().numpy(), strict=True))
        return [results[n] for n in range(len(rows))]

    def _batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        order = sorted(range(len(lengths)), key=lambda n: -lengths[n])
        start = 0
        while start < len(order):
            size = self._budget // lengths[order[start]]
            yield order[start : start + size]
            start += size

    def _padded(self, rows: Sequence[Ids], name: str) -> Any:
        filler = self._padding if name == "input_ids" else 0
        padded = [row + [filler] * (len(rows[0]) - len(row)) for row in rows]
        return torch.tensor(padded, device=self._model.device)


def label_columns(id2label: Mapping[int, str]) -> list[int]:
    """The model's column for each of `LABELS`, since every model has an order of its own."""
    columns = [
        column
        for label in LABELS
        for column, name in id2label.items()
        if name.lower().startswith(label[:6])
    ]
    if not len(columns) == len(id2label) == len(LABELS):
        raise ModelError(
            f"the NLI model has the labels {', '.join(list(id2label.values())[:6])}; "
            f"the grader needs {', '.join(LABELS)}"
        )
    return columns


def _pretrained(kind: Any, directory: Path, **options: Any) -> Any:
    return kind.from_pretrained(
        directory, local_files_only=True, trust_remote_code=False, **options
    )
