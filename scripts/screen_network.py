"""The base DeBERTa in torch, with a low-rank change to each matrix of its upper layers."""

import torch
from torch import nn

from tutorium.explanation.backends.deberta_torch import TorchDeberta
from tutorium.explanation.backends.deberta_weights import Weights
from tutorium.explanation.backends.protocols import LABELS

TUNED = range(6, 11)  # the states that the probes read come before the last layer
RANK = 8
GAIN = 2.0


class Changed(nn.Module):
    def __init__(self, name: str, plain) -> None:
        super().__init__()
        self.name, self.plain = name, plain
        outputs, inputs = plain.keywords["weight"].shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.plain(rows) + GAIN * (rows @ self.down.T) @ self.up.T


class Screen(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.network, self.changed = TorchDeberta(weights), nn.ModuleList()
        for layer in self.network.layers[TUNED.start : TUNED.stop]:
            layer.dense = {x: Changed(f"{layer.name}.{x}", it) for x, it in layer.dense.items()}
            self.changed.extend(layer.dense.values())

    def forward(self, lower: list[torch.Tensor], hypothesis_lengths: list[int]) -> tuple:
        """From the states that reach the first tuned layer: logits, and what the probes read."""
        states = nn.utils.rnn.pad_sequence(lower, batch_first=True).float()
        left = torch.tensor([*map(len, lower)])[:, None] - torch.arange(states.shape[1])
        hypothesis = (left > 0) & (left <= torch.tensor(hypothesis_lengths)[:, None])
        outputs = self.network.from_layer(TUNED.start, states, left > 0, hypothesis)
        return outputs.tensor_split([len(LABELS)], dim=1)

    def changes(self) -> dict[str, torch.Tensor]:
        """By the name of a matrix, two whose product is added to it."""
        return {
            f"{part.name}.weight.{side}": matrix.detach().half()
            for part in self.changed
            for side, matrix in (("up", GAIN * part.up), ("down", part.down))
        }
