"""The models on torch: any device, and with transformers any three-way NLI model."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from tutorium.errors import ModelError
from tutorium.explanation.backends.deberta_torch import TorchDeberta
from tutorium.explanation.backends.deberta_weights import MAX_TOKENS, Weights
from tutorium.explanation.backends.embedder import embed_in_windows
from tutorium.explanation.backends.protocols import LABELS, Floats
from tutorium.explanation.backends.tokens import IdPair, Ids, PairReader, Tokens, encodable

# The tokens in a batch, and what its length is a multiple of. A processor gains nothing from large
# batches, and a GPU's half-precision kernels want lengths in eights.
BATCHING = {"cpu": (1024, 1), "gpu": (8192, 8)}

Row = Mapping[str, Ids]


class BuiltInNli(PairReader):
    def __init__(self, weights: Weights, device: str | None, dtype: Any = None) -> None:
        place = _device(device)
        # The weights are stored in float16, and bfloat16 would round them.
        dtype = dtype or (torch.float16 if place.type == "cuda" else torch.float32)
        self._tokens = weights.tokens
        with _own_precision(place):
            self._batches = Batches(TorchDeberta(weights, place, dtype), place)
        super().__init__(self._tokens.encode, MAX_TOKENS - 3)

    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        return self._batches.run([self._row(*pair) for pair in pairs])

    def _row(self, premise: Ids, hypothesis: Ids) -> Row:
        ids = self._tokens.joined(premise, hypothesis)
        marks = [0] * (len(premise) + 2) + [1] * (len(hypothesis) + 1)
        return {"input_ids": ids, "attention_mask": [1] * len(ids), "hypothesis": marks}


class OtherNli(PairReader):
    """In 32 bits everywhere, since an unknown model may overflow in 16."""

    def __init__(self, directory: Path, device: str | None) -> None:
        self._tokenizer = tokenizer = _pretrained(AutoTokenizer, directory)
        model, report = _pretrained(
            AutoModelForSequenceClassification,
            directory,
            dtype=torch.float32,
            output_loading_info=True,
        )
        self._columns = label_columns(model.config.id2label)
        if report["missing_keys"]:  # transformers would fill them with random numbers
            raise ModelError(f"the NLI model lacks weights, such as {min(report['missing_keys'])}")
        model.to(_device(device)).eval()
        self._as_unknown = dict.fromkeys(tokenizer.all_special_ids, tokenizer.unk_token_id)
        self._template = tokenizer("a", "b")
        limit = min(tokenizer.model_max_length, MAX_TOKENS)
        self._batches = Batches(
            lambda **inputs: model(**inputs).logits, model.device, tokenizer.pad_token_id, limit
        )
        super().__init__(self._ids, limit - self._template.sequence_ids().count(None))

    def outputs(self, pairs: Sequence[IdPair]) -> Floats:
        return self._batches.run([self._row(pair) for pair in pairs])[:, self._columns]

    def _ids(self, text: str) -> Ids:
        ids = self._tokenizer(encodable(text), add_special_tokens=False, verbose=False).input_ids
        return [self._as_unknown.get(token, token) for token in ids]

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
    """In 32 bits everywhere: it is a small part of the work, and thresholds read its cosines."""

    def __init__(self, directory: Path, device: str | None) -> None:
        self._tokens = Tokens(directory / "tokenizer.json")
        self._model = _pretrained(AutoModel, directory, dtype=torch.float32)
        self._model.to(_device(device)).eval()
        self._batches = Batches(self._summed_states, self._model.device)

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_in_windows(texts, self._tokens, self._sums)

    def _sums(self, inputs: Sequence[Ids]) -> Floats:
        rows = [{"input_ids": ids, "attention_mask": [1] * len(ids)} for ids in inputs]
        return self._batches.run(rows)

    def _summed_states(self, input_ids: Any, attention_mask: Any) -> Any:
        # Given a mask in two dimensions, transformers waits for the device to see if it is all 1.
        visible = attention_mask.bool()[:, None, None, :].expand(-1, 1, input_ids.shape[1], -1)
        states = self._model(input_ids, attention_mask=visible).last_hidden_state
        return (states * attention_mask[..., None]).sum(dim=1)


class Batches:
    """Runs a model on rows of like length together, and fetches all the results at the end."""

    def __init__(
        self, model: Callable[..., Any], device: Any, padding: int = 0, longest: int = MAX_TOKENS
    ) -> None:
        self._model = model
        self._device = device
        self._padding = padding
        self._longest = longest
        self._budget, self._alignment = BATCHING["cpu" if device.type == "cpu" else "gpu"]
        self._lock = threading.Lock()

    def run(self, rows: Sequence[Row]) -> Floats:
        order = sorted(range(len(rows)), key=lambda number: -len(rows[number]["input_ids"]))
        with self._lock, torch.inference_mode(), _own_precision(self._device):
            outputs = [self._model(**batch) for batch in self._batches([rows[n] for n in order])]
            results: Floats = torch.cat(outputs).cpu().numpy()[np.argsort(order)]
        return results

    def _batches(self, longest_first: Sequence[Row]) -> Iterator[dict[str, Any]]:
        start = 0
        while start < len(longest_first):
            length = len(longest_first[start]["input_ids"])
            length = min(length + -length % self._alignment, self._longest)
            batch = longest_first[start : start + self._budget // length]
            yield {name: self._padded(batch, name, length) for name in batch[0]}
            start += len(batch)

    def _padded(self, batch: Sequence[Row], name: str, length: int) -> Any:
        table = np.full((len(batch), length), self._padding if name == "input_ids" else 0, np.int64)
        for line, row in zip(table, batch, strict=True):
            line[: len(row[name])] = row[name]
        values = torch.from_numpy(table)
        if self._device.type == "cuda":  # only a copy from pinned memory need not wait
            return values.pin_memory().to(self._device, non_blocking=True)
        return values.to(self._device)


def _device(name: str | None) -> Any:
    if name in (None, "auto"):
        name = "cuda" if torch.cuda.is_available() else "cpu"
    # "cuda" means the current GPU, which a trainer may change later, so a tensor settles it.
    return torch.empty(0, device=name).device


def _own_precision(device: Any) -> AbstractContextManager[None]:
    """A trainer may call from inside its own mixed precision."""
    context: AbstractContextManager[None] = torch.autocast(device.type, enabled=False)
    return context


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
