"""Tune the screen's upper layers and its probes on corpus/train, for `fit_grader --tune`.

It needs the `torch` extra and scikit-learn, and about 100 CPU-minutes.
The screen also learns to keep the NLI model's own three chances, which the grader goes on reading.
"""

import json
import random
import shelve
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from safetensors.torch import save_file
from scipy.special import softmax
from sklearn.metrics import roc_auc_score
from torch.nn import functional

from benchmarks.corpus import load_answers, tuned_and_held
from benchmarks.grading import remembering
from scripts.fitted_file import logistic, save
from scripts.screen_examples import Example, examples_of
from scripts.screen_network import TUNED, Screen
from tutorium.explanation.backends import NEUTRAL, files, load_models
from tutorium.explanation.backends.deberta import Deberta
from tutorium.explanation.backends.deberta_weights import Weights
from tutorium.explanation.backends.protocols import LABELS
from tutorium.explanation.backends.tokens import IdPair
from tutorium.explanation.fitted import shipped
from tutorium.explanation.sense import PROBES
from tutorium.support.progress import progress_bar

BATCH = 16
READ_AT_ONCE = 4
MOST_TOKENS = 160
LEARNING_RATE = 8e-4
PROBE_LEARNING_RATE = 1e-4
PROBE_PENALTY = 1000.0
WARM_UP = 0.04
WEIGHTS = torch.tensor([2.0, 1.0, 0.5, 0.5, 0.3])  # of PROBES
WEIGHT_OF_NLI = 0.5
CHECKED = 1500


@dataclass(eq=False)
class Row:
    targets: torch.Tensor  # not a number where the label does not say
    hypothesis_length: int
    lower: torch.Tensor
    nli: torch.Tensor
    state: torch.Tensor  # before tuning


def batches(items: Sequence, length, rng: random.Random) -> list[list]:
    ordered = sorted(items, key=lambda item: length(item) + 3 * rng.random())
    parts = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return rng.sample(parts, len(parts))


class Untuned:
    """The grader's own base model, which also tells what reached the first tuned layer."""

    def __init__(self, weights: Weights) -> None:
        self.network = Deberta(weights)
        layer = self.network.layers[TUNED.start]

        def watched(states: np.ndarray, bounds: np.ndarray, *others, **options) -> np.ndarray:
            self._lower = np.split(states.astype(np.float16), bounds[1:-1])
            return layer(states, bounds, *others, **options)

        self.network.layers[TUNED.start] = watched

    def read(self, pairs: Sequence[IdPair]) -> Iterator[tuple]:
        logits, states = np.hsplit(self.network.outputs(pairs), [len(LABELS)])
        return zip(self._lower, softmax(logits, axis=1), states, strict=True)


def rows_of(examples: list[Example], untuned: Untuned, cache) -> Iterator[Row]:
    encode = untuned.network.tokens.encode
    inputs = {json.dumps(example.pair): [*map(encode, example.pair)] for example in examples}
    inputs = {name: pair for name, pair in inputs.items() if sum(map(len, pair)) < MOST_TOKENS}
    new = [name for name in inputs if name not in cache]
    with progress_bar("reading", len(new), "sentence") as progress:
        for start in range(0, len(new), READ_AT_ONCE):
            names = new[start : start + READ_AT_ONCE]
            cache.update(zip(names, untuned.read([*map(inputs.get, names)]), strict=True))
            progress.update(len(names))
    for example in examples:
        if (name := json.dumps(example.pair)) in inputs:
            lower, nli, state = map(torch.from_numpy, cache[name])
            if example.label == "muddled":  # NLI models take a jumble of the premise to follow
                nli = (nli + 9 * torch.eye(len(nli))[NEUTRAL]) / 10
            targets = torch.from_numpy(np.array(example.targets(), np.float32))
            yield Row(targets, len(inputs[name][1]) + 1, lower, nli, state)


def first_probes(rows: list[Row]) -> torch.nn.Linear:
    """Fitted to the states as they are, so that tuning starts from what they already tell."""
    states = np.array([row.state for row in rows])
    weights = [
        logistic(states[~np.isnan(labels)], labels[~np.isnan(labels)], PROBE_PENALTY)
        for labels in np.array([row.targets for row in rows]).T
    ]
    stacked = torch.from_numpy(np.array(weights, np.float32))
    probes = torch.nn.Linear(states.shape[1], len(PROBES))
    probes.load_state_dict({"weight": stacked[:, :-1], "bias": stacked[:, -1]})
    return probes


def read(screen: Screen, batch: list[Row]) -> tuple[torch.Tensor, torch.Tensor]:
    return screen([row.lower for row in batch], [row.hypothesis_length for row in batch])


def tune(screen: Screen, probes: torch.nn.Linear, rows: list[Row], rng: random.Random) -> None:
    false, true = ([row for row in rows if row.targets[0] == it] for it in (True, False))
    # The errors are the hardest to learn, so they come again, with as many true sentences.
    again = false + rng.sample(true, len(false))
    steps = batches(rows + again, lambda row: len(row.lower), rng)
    groups = [(screen, LEARNING_RATE), (probes, PROBE_LEARNING_RATE)]
    optimizer = torch.optim.AdamW([{"params": x.parameters(), "lr": rate} for x, rate in groups])
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * len(steps)), 1 - step / len(steps))
    )
    with progress_bar("tuning", len(steps), "batch") as progress:
        for batch in steps:
            logits, states = read(screen, batch)
            targets = torch.stack([row.targets for row in batch])
            losses = functional.binary_cross_entropy_with_logits(
                probes(states), targets.nan_to_num(), WEIGHTS * ~targets.isnan(), reduction="sum"
            )
            drift = functional.cross_entropy(logits, torch.stack([row.nli for row in batch]))
            (losses / len(batch) + WEIGHT_OF_NLI * drift).backward()
            torch.nn.utils.clip_grad_norm_(screen.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            progress.update()


@torch.no_grad()
def report(label: str, probes: torch.nn.Linear, rows: list[Row], states: torch.Tensor) -> None:
    targets, figures = torch.stack([row.targets for row in rows]), []
    for name, labels, odds in zip(PROBES, targets.T, probes(states).T, strict=True):
        figures.append(f"{name} {roc_auc_score(labels[labels >= 0], odds[labels >= 0]):.3f}")
    print(f"AUC on held passages, {label}: {', '.join(figures)}", flush=True)


def tune_screen(options: Namespace) -> None:
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    base = Weights(files.QUICK_NLI.locate(None))
    screen, embedder = Screen(base), remembering(load_models(), options.cache).embedder
    tuned, held = tuned_and_held(load_answers("train", options.data))
    others = list(examples_of(held, embedder, made_up=False))
    others = sorted(rng.sample(others, len(others)), key=lambda x: x.label != "false")[:CHECKED]
    untuned = Untuned(base)
    is_kept = options.cache != ":memory:"
    with shelve.open(f"{options.cache}.lower") if is_kept else shelve.Shelf({}) as cache:
        rows = list(rows_of(list(examples_of(tuned, embedder, made_up=True)), untuned, cache))
        checks = batches(list(rows_of(others, untuned, cache)), lambda row: len(row.lower), rng)
    checked = [row for batch in checks for row in batch]
    probes = first_probes(rows)
    report("before", probes, checked, torch.stack([row.state for row in checked]))
    tune(screen, probes, rows, rng)
    with torch.no_grad():
        report("after", probes, checked, torch.cat([read(screen, batch)[1] for batch in checks]))
    save_file(screen.changes(), files.SCREEN_CHANGES)
    weights = torch.column_stack([probes.weight, probes.bias]).detach().numpy()
    shipped().probes.update(zip([f"screen.{name}" for name in PROBES], weights, strict=True))
    save(shipped())
